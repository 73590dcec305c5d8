#include "ui/widgets/field.h"

#include <string.h>

typedef enum { TO_PREVIOUS, TO_NEXT, TO_START, TO_END, TO_WORD_START } Motion;

typedef struct {
    Press press;
    Motion motion;
    bool erases; /* what the caret passes over */
} Edit;

static const Edit EDITS[] = {
    {PRESS_LEFT, TO_PREVIOUS, false},     {PRESS_CONTROL('B'), TO_PREVIOUS, false},
    {PRESS_RIGHT, TO_NEXT, false},        {PRESS_CONTROL('F'), TO_NEXT, false},
    {PRESS_HOME, TO_START, false},        {PRESS_CONTROL('A'), TO_START, false},
    {PRESS_END, TO_END, false},           {PRESS_CONTROL('E'), TO_END, false},
    {PRESS_BACKSPACE, TO_PREVIOUS, true}, {PRESS_DELETE, TO_NEXT, true},
    {PRESS_CONTROL('D'), TO_NEXT, true},  {PRESS_CONTROL('U'), TO_START, true},
    {PRESS_CONTROL('K'), TO_END, true},   {PRESS_CONTROL('W'), TO_WORD_START, true},
};

void field_init(Field *field)
{
    *field = (Field){.text = g_string_new(NULL)};
}

void field_clear(Field *field)
{
    explicit_bzero(field->text->str, field->text->allocated_len);
    g_string_free(field->text, TRUE);
    g_free(field->placeholder);
}

void field_set(Field *field, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_string_assign(field->text, valid);
    field->caret = field->text->len;
}

char *field_value(const Field *field)
{
    g_autofree char *value = g_strdup(field->text->str);
    if (!field->secret)
        g_strstrip(value);
    return *value ? g_steal_pointer(&value) : NULL;
}

int field_choice(const Field *field)
{
    return MAX(text_index(field->text->str, field->choices), 0);
}

static const Edit *find_edit(Press press)
{
    for (gsize i = 0; i < G_N_ELEMENTS(EDITS); i++)
        if (EDITS[i].press == press)
            return &EDITS[i];
    return NULL;
}

bool field_wants(const Field *field, Press press)
{
    if (field->choices)
        return press_character(press) && press != ' ';
    return press_character(press) || find_edit(press);
}

static gsize destination(const Field *field, Motion motion)
{
    const char *text = field->text->str, *at = text + field->caret;
    switch (motion) {
    case TO_PREVIOUS:
        return at > text ? (gsize)(g_utf8_prev_char(at) - text) : 0;
    case TO_NEXT:
        return *at ? (gsize)(g_utf8_next_char(at) - text) : field->caret;
    case TO_START:
        return 0;
    case TO_END:
        return field->text->len;
    case TO_WORD_START:
        while (at > text && at[-1] == ' ')
            at--;
        while (at > text && at[-1] != ' ')
            at--;
    }
    return (gsize)(at - text);
}

void field_step(Field *field, int steps)
{
    int count = (int)g_strv_length((char **)field->choices);
    field_set(field, field->choices[(field_choice(field) + count + steps) % count]);
}

static void choose_by_initial(Field *field, Press initial)
{
    for (guint left = g_strv_length((char **)field->choices); left > 0; left--) {
        field_step(field, 1);
        if (field->text->str[0] == initial)
            return;
    }
}

void field_press(Field *field, Press press)
{
    const Edit *edit = find_edit(press);
    if (field->choices) {
        choose_by_initial(field, press);
    } else if (!edit) {
        gsize before = field->text->len;
        g_string_insert_unichar(field->text, (gssize)field->caret, press_character(press));
        field->caret += field->text->len - before;
    } else if (edit->erases) {
        gsize to = destination(field, edit->motion), end = MAX(to, field->caret);
        field->caret = MIN(to, field->caret);
        g_string_erase(field->text, (gssize)field->caret, (gssize)(end - field->caret));
    } else {
        field->caret = destination(field, edit->motion);
    }
}

static void draw_choices(const Field *field, Rect line, bool focused)
{
    g_autofree char *all = g_strjoinv("  ", (char **)field->choices);
    Style chosen = focused ? STYLE_REVERSE : STYLE_PLAIN;
    if (draw_width(all) + 2 > line.width) {
        draw_format(&line, chosen, "‹ %s ›", field->text->str);
        return;
    }
    for (int i = 0; field->choices[i]; i++) {
        if (i == field_choice(field))
            draw_format(&line, chosen, "[%s]", field->choices[i]);
        else
            draw_format(&line, STYLE_DIM, " %s ", field->choices[i]);
    }
}

static char *shown_part(const Field *field, const char *start, const char *end)
{
    if (!field->secret)
        return g_strndup(start, (gsize)(end - start));
    GString *dots = g_string_new(NULL);
    for (; start < end; start = g_utf8_next_char(start))
        g_string_append(dots, "•");
    return g_string_free(dots, FALSE);
}

/* As much of the text before the caret as leaves the caret in view. */
static char *shown_before_caret(const Field *field, int width)
{
    const char *caret = field->text->str + field->caret, *start = caret;
    while (start > field->text->str) {
        const char *previous = g_utf8_prev_char(start);
        g_autofree char *character = shown_part(field, previous, start);
        width -= draw_width(character);
        if (width < 2)
            break;
        start = previous;
    }
    return shown_part(field, start, caret);
}

void field_draw(const Field *field, Rect line, bool focused)
{
    if (field->choices) {
        draw_choices(field, line, focused);
        return;
    }
    Style style = focused ? STYLE_UNDERLINE : STYLE_PLAIN;
    draw_fill(line, style, " ");
    if (focused) {
        g_autofree char *before = shown_before_caret(field, line.width);
        draw_text(&line, style, before);
        draw_caret(line);
    }
    const char *text = field->text->str;
    g_autofree char *rest =
        shown_part(field, text + (focused ? field->caret : 0), text + field->text->len);
    if (!*text && field->placeholder)
        draw_text(&line, style | STYLE_DIM, field->placeholder);
    else
        draw_text(&line, style, rest);
}
