/* chars.h: cells as UTF-8 characters. They may hold NULs, and damaged ones are never overrun. */
#ifndef ROWBOAT_CHARS_H
#define ROWBOAT_CHARS_H

#include "base/batch.h"

enum { CHARS_DAMAGED = 0x110000 };

gint64 chars_count(Cell cell);
bool chars_valid(Cell cell);

/* Takes the first `count` characters off *rest, or all that it has, and returns them. */
Cell chars_take(Cell *rest, gint64 count);

/* Takes one character off *rest, which is not empty; a byte that starts none is CHARS_DAMAGED. */
static inline gunichar chars_next(Cell *rest)
{
    gunichar c = (guchar)*rest->data;
    gsize length = 1;
    if (c >= 0x80) {
        c = g_utf8_get_char_validated(rest->data, (gssize)rest->length);
        if (c < CHARS_DAMAGED)
            length = (gsize)g_utf8_skip[(guchar)*rest->data];
        else
            c = CHARS_DAMAGED;
    }
    rest->data += length;
    rest->length -= length;
    return c;
}

static inline void chars_append(GString *out, gunichar c)
{
    if (c < 0x80)
        g_string_append_c(out, (char)c);
    else
        g_string_append_unichar(out, c);
}

#endif
