/* The dialogs that edit the draft: one table's options, the job's settings, and saving. */
#include "base/list.h"
#include "job/summary.h"
#include "ui/screens/dialog.h"
#include "ui/screens/screens.h"

#include <string.h>

/* A field for one key of the profile. The first choice, or no text, leaves the key out. */
typedef struct {
    const char *label, *key, *placeholder;
    const char *const *choices;
    const char *advice;
    bool shareable; /* it makes sense for many tables at once */
} Option;

static const char *const EXISTING_CHOICES[] = {"default",  "refuse",   "keep",
                                               "truncate", "recreate", NULL};
static const char *const TRUTHS[] = {"false", "true", NULL};
static const char *const SCOPES[] = {"this table", "all marked tables", NULL};

static const Option TABLE_OPTIONS[] = {
    {"Target name", "to", "the same", NULL, "The table's name on the target.", false},
    {"Where", "where", "all rows", NULL,
     "A condition that the rows must meet, such as: created_at >= '2025-01-01'", false},
    {"Write", "write", NULL, WRITE_MODE_NAMES,
     "For a row whose key is taken: insert rejects it, ignore skips it, replace deletes the old "
     "row first, and upsert updates the old row.",
     true},
    {"Existing rows", "existing_rows", NULL, EXISTING_CHOICES,
     "If the target has rows: by default insert refuses and the others keep them. truncate empties "
     "the table, and recreate drops it.",
     true},
    {0},
};

enum { ERROR_LIMIT_FIELD = 1 };

static const Option SETTINGS[] = {
    {"Workers", "settings.workers", "4", NULL, "How many chunks are copied at once.", false},
    {"Error limit", "settings.error_limit", NULL, NULL,
     "How many rows the target may refuse before the job stops: 100, or 2%.", false},
    {"Rows a second", "settings.throttle.rows_per_second", "no limit", NULL,
     "Goes easy on the servers.", false},
    {"Snapshot", "settings.snapshot", NULL, TRUTHS,
     "Reads all tables at one point in time, for a source that is in use.", false},
    {0},
};

static const char *current_text(const Draft *draft, const DraftTable *table, const Option *option)
{
    const char *text = draft_get(draft, table, option->key);
    if (!option->choices)
        return text;
    int index = text ? text_index(text, option->choices) : 0;
    return option->choices[MAX(index, 0)];
}

static void add_fields(Form *form, const Draft *draft, const DraftTable *table,
                       const Option *options)
{
    for (const Option *option = options; option->key; option++) {
        Field *field =
            form_add(form, option->label, current_text(draft, table, option), option->advice);
        field->choices = option->choices;
        field->placeholder = g_strdup(option->placeholder);
    }
}

static void edit_clear(void *edit)
{
    g_free((char *)((DraftEdit *)edit)->text);
}

static void add_edit(GArray *edits, DraftTable *table, const Option *option, const Field *field)
{
    bool is_default = option->choices && field_choice(field) == 0;
    DraftEdit edit = {table, option->key, is_default ? NULL : field_value(field)};
    g_array_append_val(edits, edit);
}

/* Only what the operator changed is written, so that the rest stays as the profile spells it. */
static bool apply(App *app, const Form *form, DraftTable *table, bool shared, GError **error)
{
    const Option *options = table ? TABLE_OPTIONS : SETTINGS;
    Draft *draft = app->setup->draft;
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(DraftEdit));
    g_array_set_clear_func(edits, edit_clear);
    for (int i = 0; options[i].key; i++) {
        const Field *field = form_field(form, i);
        const char *before = current_text(draft, table, &options[i]);
        if (strcmp(field->text->str, before ? before : "") != 0)
            add_edit(edits, table, &options[i], field);
        FOR_EACH (DraftTable, other, shared && options[i].shareable ? draft->tables : NULL)
            if (other->marked && other != table)
                add_edit(edits, other, &options[i], field);
    }
    return draft_edit(draft, (const DraftEdit *)(void *)edits->data, edits->len, error);
}

static bool apply_to_table(App *app, const Form *form, void *table, GError **error)
{
    const Field *scope = form_field(form, G_N_ELEMENTS(TABLE_OPTIONS) - 1);
    return apply(app, form, table, field_choice(scope), error);
}

void table_options_open(App *app, DraftTable *table)
{
    static const DialogOps ops = {"Table", "apply", STYLE_ACCENT, apply_to_table, NULL};
    Form *form = dialog_form(dialog_open(app, &ops, table, "How to copy %s.", table->name));
    add_fields(form, app->setup->draft, table, TABLE_OPTIONS);
    form_add_choice(form, "Apply to", SCOPES, 0,
                    "The other marked tables get only Write and Existing rows.");
}

static bool apply_settings(App *app, const Form *form, void *data, GError **error)
{
    (void)data;
    return apply(app, form, NULL, false, error);
}

void settings_open(App *app)
{
    static const DialogOps ops = {"Settings", "apply", STYLE_ACCENT, apply_settings, NULL};
    Dialog *dialog =
        dialog_open(app, &ops, NULL, "For the whole job. rowboat-profile(5) has more.");
    add_fields(dialog_form(dialog), app->setup->draft, NULL, SETTINGS);
    /* A limit of both rows and percent has no short form for the field to hold. */
    g_autoptr(Profile) profile = draft_profile(app->setup->draft, NULL);
    if (profile && !draft_get(app->setup->draft, NULL, SETTINGS[ERROR_LIMIT_FIELD].key))
        form_field(dialog_form(dialog), ERROR_LIMIT_FIELD)->placeholder =
            g_strdup(summary_limit(profile->error_limit).text);
}

static bool save(App *app, const char *path, void *data, GError **error)
{
    static const DialogOps ops = {"Saved", NULL, STYLE_GOOD, NULL, NULL};
    (void)data;
    if (!draft_save(app->setup->draft, path, error))
        return false;
    g_autofree char *quoted = g_shell_quote(path);
    dialog_open(app, &ops, NULL,
                "To run it without the console:\n\n  rowboat run %s\n\n"
                "It holds no password. rowboat asks for one, or add password_env to the profile.",
                quoted);
    return true;
}

void save_open(App *app)
{
    const Setup *setup = app->setup;
    g_autofree char *name = g_strconcat(setup->given[SIDE_SOURCE]->database, ".yaml", NULL);
    dialog_ask_file_take(app, "Save this migration as a profile, to run again or to edit.",
                         setup->draft->path ? setup->draft->path : g_strdelimit(name, "/", '_'),
                         save, NULL);
}
