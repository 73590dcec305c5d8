/* The source's tables: which are copied, and what becomes of each. */
#include "base/list.h"
#include "ui/screens/screens.h"
#include "ui/widgets/sheet.h"

#include <string.h>

typedef struct {
    DraftTable *choice;
    const Table *source; /* NULL when the profile lists a table that the source lacks */
} Row;

typedef struct {
    App *app;
    GPtrArray *rows;
    GHashTable *on_target; /* name to Table */
    bool by_size;
    Sheet *sheet;
} Tables;

static char *name_of(const void *item)
{
    return g_strdup(((const Row *)item)->choice->name);
}

static void fill_fate(SheetRow *cells, const Row *row, const Tables *screen)
{
    const TableSpec *spec = row->choice->spec;
    const Table *target = g_hash_table_lookup(screen->on_target, spec->to);
    bool marked = row->choice->marked;
    if (!row->source)
        sheet_text(cells, STYLE_BAD, "not in source");
    else if (!target)
        sheet_text(cells, STYLE_PLAIN, !marked ? NULL : spec->create ? "create" : "missing");
    else if (marked && spec->existing_rows == EXISTING_TRUNCATE)
        sheet_text(cells, STYLE_BAD, "empty it");
    else if (marked && spec->existing_rows == EXISTING_RECREATE)
        sheet_text(cells, STYLE_BAD, "drop, create");
    else
        sheet_text(cells, marked ? STYLE_WARNING : STYLE_DIM,
                   target->rows > 0 ? "has rows" : "exists");
}

static void append_shape(GString *text, const TableSpec *spec)
{
    guint changed = 0;
    FOR_EACH (const ColumnSpec, column, spec->columns)
        changed += column->from || column->to || column->type || column->skip ||
                   column->materialize || column->transform;
    if (changed > 0)
        g_string_append_printf(text, "%s %s reshaped", text->len ? "," : "",
                               text_amount(changed, "column").text);
    if (spec->transform)
        g_string_append_printf(text, "%s rows %s", text->len ? "," : "",
                               changed > 0 ? "too" : "reshaped");
}

static void fill_options(SheetRow *cells, const DraftTable *choice)
{
    const TableSpec *spec = choice->spec;
    g_autoptr(GString) text = g_string_new(NULL);
    if (strcmp(spec->to, choice->name) != 0)
        g_string_append_printf(text, " → %s", spec->to);
    if (choice->entries->len > 1)
        g_string_append_printf(text, " and %u more", choice->entries->len - 1);
    if (spec->write != WRITE_INSERT)
        g_string_append_printf(text, " %s", WRITE_MODE_NAMES[spec->write]);
    else if (spec->existing_rows == EXISTING_KEEP)
        g_string_append(text, " keep rows");
    append_shape(text, spec);
    if (spec->where)
        g_string_append_printf(text, " where %s", spec->where);
    sheet_text(cells, choice->marked ? STYLE_ACCENT : STYLE_DIM, g_strchug(text->str));
}

static void fill(SheetRow *cells, const void *item, const void *owner)
{
    const Row *row = item;
    const Table *source = row->source;
    bool marked = row->choice->marked;
    sheet_text(cells, marked ? STYLE_GOOD | STYLE_BOLD : STYLE_DIM, marked ? "[x]" : "[ ]");
    sheet_text(cells, marked ? STYLE_BOLD : STYLE_PLAIN, row->choice->name);
    sheet_text(cells, STYLE_PLAIN,
               source && source->rows >= 0 ? text_count(source->rows).text : NULL);
    sheet_text(cells, STYLE_PLAIN,
               source && source->bytes >= 0 ? text_bytes(source->bytes).text : NULL);
    fill_fate(cells, row, owner);
    fill_options(cells, row->choice);
}

static const SheetSpec SHEET = {
    {{"", SHEET_WORD},
     {"TABLE", SHEET_TEXT},
     {"~ROWS", SHEET_NUMBER},
     {"SIZE", SHEET_NUMBER},
     {"ON TARGET", SHEET_WORD},
     {"OPTIONS", SHEET_TEXT}},
    name_of,
    fill,
    "This database has no tables that this user may see.",
};

static Draft *draft_of(const Tables *screen)
{
    return screen->app->setup->draft;
}

static const Row *current(const Tables *screen)
{
    return sheet_current(screen->sheet);
}

static bool has_current(const void *self)
{
    return current(self);
}

static bool has_source(const void *self)
{
    return has_current(self) && current(self)->source;
}

static void mark(void *self)
{
    Tables *screen = self;
    draft_mark(draft_of(screen), current(screen)->choice, !current(screen)->choice->marked);
    sheet_move(screen->sheet, 1);
}

static void mark_all(void *self)
{
    Tables *screen = self;
    const GPtrArray *shown = sheet_shown(screen->sheet);
    bool marks = false;
    FOR_EACH (const Row, row, shown)
        marks = marks || !row->choice->marked;
    FOR_EACH (const Row, row, shown)
        draft_mark(draft_of(screen), row->choice, marks);
    if (marks && shown->len == screen->rows->len)
        draft_take_whole_database(draft_of(screen));
}

static gint64 size_of(const Row *row)
{
    return row->source ? row->source->bytes : 0;
}

static int compare(const void *first, const void *second, void *data)
{
    const Row *a = *(Row *const *)first, *b = *(Row *const *)second;
    if (((const Tables *)data)->by_size && size_of(a) != size_of(b))
        return size_of(a) > size_of(b) ? -1 : 1;
    return g_ascii_strcasecmp(a->choice->name, b->choice->name);
}

static void arrange(Tables *screen)
{
    g_ptr_array_sort_with_data(screen->rows, compare, screen);
    sheet_set_items(screen->sheet, screen->rows);
}

static void sort(void *self)
{
    Tables *screen = self;
    screen->by_size = !screen->by_size;
    arrange(screen);
    sheet_move(screen->sheet, -(int)screen->rows->len);
    app_notice(screen->app, STYLE_PLAIN, "Sorted by %s.", screen->by_size ? "size" : "name");
}

static void show_columns(void *self)
{
    columns_open(((Tables *)self)->app, current(self)->choice);
}

static void edit(void *self)
{
    table_options_open(((Tables *)self)->app, current(self)->choice);
}

static void settings(void *self)
{
    settings_open(((Tables *)self)->app);
}

static void plan(void *self)
{
    setup_open_if_marked(((Tables *)self)->app, plan_open);
}

static void save(void *self)
{
    setup_open_if_marked(((Tables *)self)->app, save_open);
}

static const Action ACTIONS[] = {
    {{' '}, "mark", "Mark the table to be copied, or unmark it", mark, has_current},
    {{'a'},
     "all",
     "Mark or unmark all that are shown; with no filter, the whole database",
     mark_all,
     has_current},
    {{PRESS_ENTER},
     "columns",
     "Show its columns, to rename, skip, add and mask them",
     show_columns,
     has_source},
    {{'e'}, "edit", "Rename it, choose its rows, say how they are written", edit, has_current},
    {{'p'}, "plan and launch", "Read what would run, and launch it from there", plan, NULL},
    {{'s'}, "save", "Save the migration as a profile", save, NULL},
    {{'o'}, "settings", "Workers, error limit, throttle and snapshot", settings, NULL},
    {{'S'}, "sort", "Sort by size, or by name", sort, has_current},
    {{0}, NULL, NULL, NULL, NULL},
};

static const Keymap KEYS = {"Tables", ACTIONS, NULL, NULL};

static void add_keys(void *self, Keys *keys)
{
    keys_add(keys, &KEYS, self);
    sheet_add_keys(((Tables *)self)->sheet, keys);
}

static void draw_totals(const Tables *screen, Rect line)
{
    gint64 rows = 0, bytes = 0;
    FOR_EACH (const Row, row, screen->rows) {
        if (row->choice->marked && row->source) {
            rows += MAX(row->source->rows, 0);
            bytes += MAX(row->source->bytes, 0);
        }
    }
    const Draft *draft = draft_of(screen);
    draw_format(&line, STYLE_BOLD, "%s of %s marked", text_count(draft->marked).text,
                text_amount(screen->rows->len, "table").text);
    if (draft->marked > 0)
        draw_format(&line, STYLE_PLAIN, ", ~%s, %s", text_amount(rows, "row").text,
                    text_bytes(bytes).text);
    if (!node_get(draft->document, "objects") && draft->marked > 0)
        draw_aside(line, STYLE_DIM,
                   draft->whole ? "with views, triggers, routines" : "tables only");
}

static void draw(void *self, Rect area)
{
    Tables *screen = self;
    draw_totals(screen, rect_top(&area, 1));
    rect_top(&area, 1);
    sheet_draw(screen->sheet, area);
}

static char *route(const void *self)
{
    return setup_route(((const Tables *)self)->app->setup);
}

static void tables_free(void *self)
{
    Tables *screen = self;
    sheet_free(screen->sheet);
    g_ptr_array_unref(screen->rows);
    g_hash_table_unref(screen->on_target);
    g_free(screen);
}

static GHashTable *index_tables(const GPtrArray *tables)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Table, table, tables)
        g_hash_table_insert(index, table->name, table);
    return index;
}

/* Views and sequences are no tables to mark, unless the profile lists them as such. */
static GPtrArray *gather_rows(const Setup *setup)
{
    FOR_EACH (const Table, table, setup->tables[SIDE_SOURCE])
        if (table->kind == TABLE_BASE)
            draft_table(setup->draft, table->name);
    g_autoptr(GHashTable) in_source = index_tables(setup->tables[SIDE_SOURCE]);
    GPtrArray *rows = list_new(g_free);
    FOR_EACH (DraftTable, choice, setup->draft->tables) {
        Row row = {choice, g_hash_table_lookup(in_source, choice->name)};
        g_ptr_array_add(rows, g_memdup2(&row, sizeof row));
    }
    return rows;
}

void tables_open(App *app)
{
    static const ScreenOps ops = {
        .about =
            "Mark the tables to copy, then read the plan and launch it. Rows and sizes are the "
            "servers' estimates. A whole database brings its views, triggers, routines and "
            "events along; tables that are marked one by one come alone.",
        .add_keys = add_keys,
        .draw = draw,
        .route = route,
        .free = tables_free};
    Tables *screen = g_new0(Tables, 1);
    screen->app = app;
    screen->rows = gather_rows(app->setup);
    screen->on_target = index_tables(app->setup->tables[SIDE_TARGET]);
    screen->sheet = sheet_new(&SHEET, screen);
    arrange(screen);
    app_open(app, &ops, screen, "tables");
}
