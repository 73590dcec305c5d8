#include "transform/chars.h"

gint64 chars_count(Cell cell)
{
    gint64 count = 0;
    for (; cell.length; count++)
        chars_next(&cell);
    return count;
}

bool chars_valid(Cell cell)
{
    while (cell.length)
        if (chars_next(&cell) == CHARS_DAMAGED)
            return false;
    return true;
}

Cell chars_take(Cell *rest, gint64 count)
{
    const char *start = rest->data;
    for (; count > 0 && rest->length; count--)
        chars_next(rest);
    return (Cell){start, (gsize)(rest->data - start), false};
}
