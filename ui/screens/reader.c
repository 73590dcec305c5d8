/* A page of text that does not change, and the help, which is one. */
#include "ui/screens/screens.h"

#include <string.h>

enum { KEY_MARGIN = 18 };

static void add_keys(void *self, Keys *keys)
{
    pager_add_keys(self, keys);
}

static void draw(void *self, Rect area)
{
    pager_draw(self, area);
}

static void reader_free(void *self)
{
    pager_free(self);
}

void reader_open_take(App *app, const char *title, Pager *pager)
{
    static const ScreenOps ops = {
        .about = "A page to read.", .add_keys = add_keys, .draw = draw, .free = reader_free};
    app_open(app, &ops, pager, title);
}

static void add_action(Pager *pager, const Keys *keys, const Action *action)
{
    g_autoptr(GString) names = g_string_new(" ");
    for (int i = 0; i < ACTION_KEYS && action->keys[i]; i++)
        g_string_append_printf(names, " %s", press_name(action->keys[i]).text);
    Style style = keys_reaching(keys, action) ? STYLE_ACCENT | STYLE_BOLD : STYLE_DIM;
    pager_add_labelled(pager, KEY_MARGIN, style, names->str, action->help);
}

void help_open(App *app, const char *about, const Keys *keys)
{
    static const ScreenOps ops = {.add_keys = add_keys, .draw = draw, .free = reader_free};
    /* Keys that the terminal and the fields deal with themselves. */
    static const char *const others[][2] = {
        {"  Ctrl-C", "Quit at once"},
        {"  Ctrl-Z Ctrl-L", "Suspend; draw the screen afresh"},
        {"  Ctrl-A Ctrl-E", "In a field: to its start; to its end"},
        {"  Ctrl-U Ctrl-K", "In a field: erase to its start; to its end"},
        {"  Ctrl-W", "In a field: erase a word"},
    };
    Pager *pager = pager_new();
    pager_add(pager, STYLE_PLAIN, "%s", about);
    for (int layer = 0; layer < keys->count; layer++) {
        const Keymap *keymap = keys->layers[layer].keymap;
        if (layer == 0 || strcmp(keymap->title, keys->layers[layer - 1].keymap->title) != 0)
            pager_add_heading(pager, STYLE_PLAIN, keymap->title);
        for (const Action *action = keymap->actions; action->run; action++)
            add_action(pager, keys, action);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        pager_add_labelled(pager, KEY_MARGIN, STYLE_ACCENT | STYLE_BOLD, others[i][0],
                           others[i][1]);
    app_open(app, &ops, pager, "help");
}
