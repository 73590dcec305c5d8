/* One table of the source: every column, hidden ones too, and its keys. */
#include "base/list.h"
#include "job/browse.h"
#include "ui/screens/screens.h"
#include "ui/task.h"
#include "ui/widgets/sheet.h"

enum { DETAIL_ROWS = 3 };

typedef struct {
    Endpoint *source;
    char *name;
    Table *table;
} Describing;

typedef struct {
    App *app;
    Table *table;
    Sheet *sheet;
} Columns;

static char *name_of(const void *item)
{
    return g_strdup(((const Column *)item)->name);
}

/* The strongest kind of key that the column is part of. */
static const char *key_word(const Table *table, const Column *column)
{
    const char *word = NULL;
    FOR_EACH (const Key, key, table->keys) {
        for (guint i = 0; i < key->parts->len; i++) {
            if (g_array_index(key->parts, KeyPart, i).column != column)
                continue;
            if (key->primary)
                return "primary";
            word = key->unique ? "unique" : word ? word : "index";
        }
    }
    return word;
}

static void fill(SheetRow *row, const void *item, const void *owner)
{
    static const char *const generated[] = {"", " virtual", " stored", " period"};
    const Column *column = item;
    g_autofree char *kind =
        g_strconcat(column->invisible ? " invisible" : "", generated[column->generated],
                    column->auto_increment ? " auto" : "", NULL);
    bool hidden = column->invisible || column->generated != GENERATED_NO;
    sheet_text(row, STYLE_PLAIN, column->name);
    sheet_text(row, STYLE_PLAIN, column->type);
    sheet_text(row, STYLE_DIM, column->nullable ? "null" : "not null");
    sheet_text(row, STYLE_PLAIN, key_word(((const Columns *)owner)->table, column));
    sheet_text(row, hidden ? STYLE_WARNING | STYLE_BOLD : STYLE_PLAIN, g_strchug(kind));
}

static const SheetSpec SHEET = {
    {{"COLUMN", SHEET_TEXT},
     {"TYPE", SHEET_TEXT},
     {"NULL", SHEET_WORD},
     {"KEY", SHEET_WORD},
     {"KIND", SHEET_WORD}},
    name_of,
    fill,
    "This user may see none of its columns.",
};

static void show_definition(void *self)
{
    const Columns *screen = self;
    Pager *pager = pager_new();
    pager_add(pager, STYLE_DIM, "As the source has it. The plan shows what the target gets.\n");
    pager_add_sql(pager, STYLE_PLAIN, screen->table->definition);
    reader_open_take(screen->app, "definition", pager);
}

static bool has_definition(const void *self)
{
    return ((const Columns *)self)->table->definition;
}

static const Action ACTIONS[] = {
    {{'d'},
     "definition",
     "Show the table's definition, as the source has it",
     show_definition,
     has_definition},
    {{0}, NULL, NULL, NULL, NULL},
};

static const Keymap KEYS = {"Columns", ACTIONS, NULL, NULL};

static void add_keys(void *self, Keys *keys)
{
    keys_add(keys, &KEYS, self);
    sheet_add_keys(((Columns *)self)->sheet, keys);
}

static void draw_detail(const Column *column, Rect area)
{
    draw_rule(rect_top(&area, 1), column->name);
    g_autoptr(GString) text = g_string_new(column->type);
    if (column->collation)
        g_string_append_printf(text, ", %s", column->collation);
    if (column->expression)
        g_string_append_printf(text, ", as %s", column->expression);
    if (column->generated != GENERATED_NO)
        g_string_append(text, "\nNot copied: the target computes it again.");
    else if (column->invisible)
        g_string_append(
            text, "\nCopied like any other, though it shows only when it is asked for by name.");
    draw_paragraph(&area, STYLE_PLAIN, text->str, area.height);
}

static void draw(void *self, Rect area)
{
    const Columns *screen = self;
    const Table *table = screen->table;
    Rect line = rect_top(&area, 1);
    draw_text(&line, STYLE_BOLD, text_amount(table->columns->len, "column").text);
    draw_format(&line, STYLE_PLAIN, ", ~%s, %s, %s", text_amount(MAX(table->rows, 0), "row").text,
                text_bytes(MAX(table->bytes, 0)).text, table->engine ? table->engine : "a view");
    if (!table_identity(table))
        draw_right(&line, STYLE_WARNING, "no key tells its rows apart");
    rect_top(&area, 1);
    if (sheet_current(screen->sheet))
        draw_detail(sheet_current(screen->sheet),
                    rect_bottom(&area, MIN(DETAIL_ROWS + 1, area.height / 3)));
    sheet_draw(screen->sheet, area);
}

static void columns_free(void *self)
{
    Columns *screen = self;
    sheet_free(screen->sheet);
    table_free(screen->table);
    g_free(screen);
}

static bool describe(Task *task, void *data, GError **error)
{
    Describing *call = data;
    Server *server = task_server(task, call->source, error);
    return server &&
           (call->table = browse_describe(server, call->source->database, call->name, error));
}

static void described(App *app, void *data)
{
    static const ScreenOps ops = {
        .about = "Every column of the table, with its exact type. Invisible columns are copied. "
                 "Virtual and stored ones are generated: the target computes them again.",
        .add_keys = add_keys,
        .draw = draw,
        .free = columns_free};
    Columns *screen = g_new0(Columns, 1);
    screen->app = app;
    screen->table = g_steal_pointer(&((Describing *)data)->table);
    screen->sheet = sheet_new(&SHEET, screen);
    sheet_set_items(screen->sheet, screen->table->columns);
    app_open(app, &ops, screen, screen->table->name);
}

static void describing_free(void *data)
{
    Describing *call = data;
    endpoint_free(call->source);
    g_free(call->name);
    table_free(call->table);
    g_free(call);
}

void columns_open(App *app, const char *table)
{
    static const TaskOps ops = {.label = "Reading the columns",
                                .work = describe,
                                .done = described,
                                .free = describing_free};
    Describing call = {endpoint_copy(app->setup->live[SIDE_SOURCE]), g_strdup(table), NULL};
    task_start(app, &ops, g_memdup2(&call, sizeof call));
}
