/* scroll.h: the keys that move through anything longer than the screen. */
#ifndef ROWBOAT_SCROLL_H
#define ROWBOAT_SCROLL_H

#include "ui/widgets/keymap.h"

enum { SCROLL_ALL = G_MAXINT / 2 };

typedef struct {
    void (*move)(void *owner, int rows); /* by SCROLL_ALL or its negative to go to an end */
    void *owner;
    int page; /* the rows in view, which the owner sets as it draws */
} Scroll;

extern const Keymap SCROLL_KEYS;

#endif
