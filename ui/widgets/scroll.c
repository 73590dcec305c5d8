#include "ui/widgets/scroll.h"

static void move_by(const Scroll *scroll, int rows)
{
    scroll->move(scroll->owner, rows);
}

static int page(const Scroll *scroll)
{
    return MAX(scroll->page - 1, 1);
}

static void up(void *self)
{
    move_by(self, -1);
}

static void down(void *self)
{
    move_by(self, 1);
}

static void page_up(void *self)
{
    move_by(self, -page(self));
}

static void page_down(void *self)
{
    move_by(self, page(self));
}

static void first(void *self)
{
    move_by(self, -SCROLL_ALL);
}

static void last(void *self)
{
    move_by(self, SCROLL_ALL);
}

static const Action ACTIONS[] = {
    {{PRESS_UP, 'k'}, NULL, "Up", up, NULL},
    {{PRESS_DOWN, 'j'}, NULL, "Down", down, NULL},
    {{PRESS_PAGE_UP, PRESS_CONTROL('B')}, NULL, "A page up", page_up, NULL},
    {{PRESS_PAGE_DOWN, PRESS_CONTROL('F')}, NULL, "A page down", page_down, NULL},
    {{PRESS_HOME, 'g'}, NULL, "To the start", first, NULL},
    {{PRESS_END, 'G'}, NULL, "To the end", last, NULL},
    {{0}, NULL, NULL, NULL, NULL},
};

const Keymap SCROLL_KEYS = {"Moving", ACTIONS, NULL, NULL};
