/* outline.c: what is known of values that are put together from others. */
#include "schema/number.h"
#include "transform/chars.h"
#include "transform/stage.h"

#include <string.h>

static bool is_lettered(const char *text)
{
    Number number;
    if (number_parse(cell_of(text), &number))
        return false;
    /* A time may be written 2025-01-31T23:59:59Z. */
    const char *allowed = g_ascii_isdigit(*text) ? "TZ" : "";
    for (Cell rest = cell_of(text); rest.length;) {
        gunichar c = chars_next(&rest);
        if (g_unichar_isalpha(c) && (c >= 0x80 || !strchr(allowed, (int)c)))
            return true;
    }
    return false;
}

Outline outline_of(const char *text)
{
    if (!text)
        return (Outline){.nullable = true};
    gint64 length = chars_count(cell_of(text));
    return (Outline){.least = length, .most = length, .lettered = is_lettered(text)};
}

void outline_include(Outline *outline, Outline other)
{
    outline->least = MIN(outline->least, other.least);
    outline->most = outline->most < 0 || other.most < 0 ? -1 : MAX(outline->most, other.most);
    outline->nullable |= other.nullable;
    outline->lettered &= other.lettered;
}

void outline_append(Outline *outline, Outline other)
{
    if (other.absent)
        return;
    outline->least += other.least;
    outline->most = outline->most < 0 || other.most < 0 ? -1 : outline->most + other.most;
    outline->nullable |= other.nullable;
    outline->lettered |= other.lettered;
}
