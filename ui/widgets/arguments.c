#include "ui/widgets/arguments.h"

#include "base/error.h"
#include "base/list.h"
#include "profile/document.h"

#include <string.h>

#define NO_CHOICE "none"

typedef struct {
    const Parameter *parameter;
    Field *field;
    GStrv choices; /* the field's, or NULL */
    Node *given;   /* what the item had, or NULL; it is kept while the field still says `first` */
    char *first, *last_seen;
} Argument;

struct Arguments {
    const Transformer *transformer;
    Form *form;
    GPtrArray *all; /* Argument */
    bool seen;
};

static const char *const HINTS[PARAMETER_VARIABLE + 1] = {
    [PARAMETER_VALUE] = " Type null for NULL, and \"\" for empty text.",
    [PARAMETER_LIST] = " Put commas between them, and quotes around one that holds a comma.",
    [PARAMETER_MAP] = " One pair on each line, as old: new. A new value of null is NULL.",
};

static void argument_free(Argument *argument)
{
    g_strfreev(argument->choices);
    node_free(argument->given);
    g_free(argument->first);
    g_free(argument->last_seen);
    g_free(argument);
}

static Node *parse_between(const char *open, const char *text, const char *close, GError **error)
{
    g_autofree char *yaml = g_strconcat(open, text, close, NULL);
    return document_parse(yaml, strlen(yaml), error);
}

/* Text is taken as it is typed, but for the two spellings that a line has no other way to say. */
static Node *read_text(const Parameter *parameter, const char *text)
{
    if (parameter->type == PARAMETER_VALUE && strcmp(text, "null") == 0)
        return node_new(NODE_NULL);
    g_autoptr(Node) quoted = *text == '"' ? parse_between("", text, "", NULL) : NULL;
    /* A document of nothing but "" is an empty one. */
    if (quoted && !quoted->children)
        return node_new_text(quoted->text ? quoted->text : "");
    return node_new_text(text);
}

static char *spell_text(const char *text)
{
    bool plain = *text && *text != '"' && *text != ' ' && !g_str_has_suffix(text, " ") &&
                 strcmp(text, "null") != 0 && !strpbrk(text, "\n\r\t");
    if (plain)
        return g_strdup(text);
    GString *quoted = g_string_new(text);
    static const char *const escapes[][2] = {
        {"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}};
    for (gsize i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(quoted, escapes[i][0], escapes[i][1], 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '"'), '"'), FALSE);
}

static char *spell(const Parameter *parameter, const Node *given)
{
    if (!given || given->kind == NODE_NULL)
        return g_strdup(given && parameter->type == PARAMETER_VALUE ? "null" : "");
    if (given->kind == NODE_MAP)
        return g_strchomp(document_to_yaml(given));
    if (given->kind == NODE_LIST)
        return document_to_line(given);
    if (parameter->type == PARAMETER_CODE)
        return g_strchomp(g_strdup(given->text));
    if (parameter->type != PARAMETER_LIST)
        return spell_text(given->text);
    g_autoptr(Node) list = node_new(NODE_LIST);
    node_append_take(list, node_copy(given));
    return document_to_line(list);
}

static GStrv choices_of(const Parameter *parameter)
{
    static const char *const truths[] = {"false", "true", NULL};
    if (parameter->type != PARAMETER_CHOICE)
        return parameter->type == PARAMETER_FLAG ? g_strdupv((char **)truths) : NULL;
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    if (!parameter->required && !parameter->fallback)
        g_strv_builder_add(choices, NO_CHOICE);
    g_strv_builder_addv(choices, (const char **)parameter->choices);
    return g_strv_builder_end(choices);
}

/* What is no choice, such as ${NAME}, stays text. */
static void offer_choices(Argument *argument)
{
    Field *field = argument->field;
    const char *text = field->text->len ? field->text->str : argument->parameter->fallback;
    argument->choices = choices_of(argument->parameter);
    const char *const *choices = (const char *const *)argument->choices;
    int chosen = !choices ? -1 : text ? text_index(text, choices) : 0;
    if (chosen < 0)
        return;
    field->choices = choices;
    field_set(field, choices[chosen]);
}

static Argument *argument_new(Form *form, const Parameter *parameter, const Node *given)
{
    Argument *argument = g_new0(Argument, 1);
    argument->parameter = parameter;
    argument->given = node_copy(given);
    const char *hint = HINTS[parameter->type];
    g_autofree char *advice = g_strconcat(parameter->help, ".", hint, NULL);
    g_autofree char *text = spell(parameter, given);
    *advice = g_ascii_toupper(*advice);
    Field *field = argument->field = form_add(form, parameter->name, text, advice);
    field->lines = parameter->type == PARAMETER_MAP || parameter->type == PARAMETER_CODE;
    field->placeholder = parameter->fallback ? spell_text(parameter->fallback)
                                             : g_strdup(parameter->required ? "needed" : NULL);
    offer_choices(argument);
    argument->first = g_strdup(field->text->str);
    return argument;
}

Arguments *arguments_new(const Transformer *transformer, const Node *item, const char *key_variable)
{
    Arguments *arguments = g_new0(Arguments, 1);
    arguments->transformer = transformer;
    arguments->form = form_new();
    arguments->all = list_new(argument_free);
    for (const Parameter *p = transformer->parameters; p->name; p++) {
        Argument *argument =
            argument_new(arguments->form, p, item ? transformer_item_argument(item, p) : NULL);
        if (!item && p->type == PARAMETER_VARIABLE && p->required)
            field_set(argument->field, key_variable);
        g_ptr_array_add(arguments->all, argument);
    }
    return arguments;
}

void arguments_free(Arguments *arguments)
{
    form_free(arguments->form);
    g_ptr_array_unref(arguments->all);
    g_free(arguments);
}

Form *arguments_form(const Arguments *arguments)
{
    return arguments->form;
}

bool arguments_changed(Arguments *arguments)
{
    bool changed = !arguments->seen;
    arguments->seen = true;
    FOR_EACH (Argument, argument, arguments->all) {
        if (g_strcmp0(argument->last_seen, argument->field->text->str) == 0)
            continue;
        g_free(argument->last_seen);
        argument->last_seen = g_strdup(argument->field->text->str);
        changed = true;
    }
    return changed;
}

static bool is_untouched(const Argument *argument)
{
    return strcmp(argument->first, argument->field->text->str) == 0;
}

bool arguments_hold_work(const Arguments *arguments)
{
    FOR_EACH (const Argument, argument, arguments->all)
        if (argument->field->lines && !is_untouched(argument))
            return true;
    return false;
}

/* Whether leaving it out says the same. */
static bool is_default(const Argument *argument)
{
    const Parameter *parameter = argument->parameter;
    const Field *field = argument->field;
    if (parameter->fallback)
        return field->text->len == 0 || strcmp(field->text->str, parameter->fallback) == 0;
    return field->text->len == 0 ||
           (field->choices && !parameter->required && field_choice(field) == 0);
}

static Node *read_map(const char *text, GError **error)
{
    g_autoptr(Node) map = parse_between("", text, "", error);
    if (map && map->kind != NODE_MAP) {
        fail(error, ERROR_REFUSED, "write each pair as old: new, with a space after the colon");
        return NULL;
    }
    return g_steal_pointer(&map);
}

static Node *read_argument(const Argument *argument, GError **error)
{
    const char *text = argument->field->text->str;
    g_autofree char *bare = g_strstrip(g_strdup(text));
    switch (argument->parameter->type) {
    case PARAMETER_TEXT:
    case PARAMETER_VALUE:
        return read_text(argument->parameter, text);
    case PARAMETER_LIST:
        return parse_between("[", bare, "]", error);
    case PARAMETER_MAP:
        return read_map(text, error);
    default:
        return node_new_text(bare);
    }
}

static Node *item_take(const Transformer *transformer, Node *all)
{
    g_autoptr(Node) map = all;
    if (map->children->len == 0)
        return node_new_text(transformer->name);
    const Parameter *shortened = transformer_parameter(transformer, NULL);
    const Node *only = shortened && map->children->len == 1 ? node_get(map, shortened->name) : NULL;
    /* A map, or nothing, after the name would be taken for the parameters themselves. */
    bool is_short = only && (only->kind == NODE_LIST || (only->text && *only->text));
    Node *item = node_new(NODE_MAP);
    node_set_take(item, transformer->name, node_copy(is_short ? only : map));
    return item;
}

Node *arguments_item(const Arguments *arguments, GError **error)
{
    g_autoptr(Node) map = node_new(NODE_MAP);
    FOR_EACH (const Argument, argument, arguments->all) {
        bool kept = argument->given && is_untouched(argument);
        if (!kept && is_default(argument))
            continue;
        Node *value = kept ? node_copy(argument->given) : read_argument(argument, error);
        if (!value) {
            fail_in(error, "%s", argument->parameter->name);
            return NULL;
        }
        node_set_take(map, argument->parameter->name, value);
    }
    return item_take(arguments->transformer, g_steal_pointer(&map));
}

char *arguments_brief(const Node *item)
{
    const Node *given = item->kind == NODE_MAP ? list_at(item->children, 0) : NULL;
    if (given && given->children)
        return document_to_line(given);
    return g_strdelimit(g_strdup(given && given->text ? given->text : ""), "\n", ' ');
}
