#include "profile/quantity.h"

#include <string.h>

#define DIGITS "0123456789"
#define LARGEST 1e15 /* whole numbers up to here are exact in a double */

typedef struct {
    const char *names; /* each between spaces */
    double size;
} Unit;

/* A bare K, M or G is binary, as in the server's own settings. */
static const Unit BYTES[] = {
    {" b ", 1},           {" kb ", 1e3},        {" mb ", 1e6},        {" gb ", 1e9},
    {" k kib ", 1 << 10}, {" m mib ", 1 << 20}, {" g gib ", 1 << 30}, {0},
};
static const Unit SECONDS[] = {
    {" ms ", 1e-3},
    {" s sec secs second seconds ", 1},
    {" m min mins minute minutes ", 60},
    {" h hr hrs hour hours ", 3600},
    {" d day days ", 86400},
    {0},
};
static const Unit PERCENT[] = {{" % ", 1}, {0}};
static const Unit NONE[] = {{0}};

static const struct {
    const Unit *units;
    const char *shape;
} QUANTITIES[] = {
    [QUANTITY_COUNT] = {NONE, "a whole number"},
    [QUANTITY_BYTES] = {BYTES, "a size such as 500kB, 20MB or 1GiB"},
    [QUANTITY_SECONDS] = {SECONDS, "a duration such as 90s, 30m or 2h"},
    [QUANTITY_PERCENT] = {PERCENT, "a percentage from 0 to 100, such as 2 or 0.5%"},
};

/*
 * Only a count has commas between its thousands, and it has no fraction, so that neither 1,500 nor
 * 1.500 is ever read as the other.
 */
static bool take_number(const char **text, bool count, double *number)
{
    g_autoptr(GString) digits = g_string_new_len(*text, (gssize)strspn(*text, DIGITS));
    const char *next = *text + digits->len;
    if (digits->len == 0)
        return false;
    for (; (*next == '_' || (count && *next == ',')) && strspn(next + 1, DIGITS) == 3; next += 4)
        g_string_append_len(digits, next + 1, 3);
    if (!count && *next == '.' && g_ascii_isdigit(next[1])) {
        gsize length = 1 + strspn(next + 1, DIGITS);
        g_string_append_len(digits, next, (gssize)length);
        next += length;
    }
    *number = g_ascii_strtod(digits->str, NULL);
    *text = next + strspn(next, " ");
    return true;
}

static bool take_unit(const char **text, const Unit *units, double *size)
{
    gsize length = strcspn(*text, DIGITS " ");
    g_autofree char *word = g_ascii_strdown(*text, (gssize)length);
    g_autofree char *name = g_strconcat(" ", word, " ", NULL);
    for (; units->names; units++) {
        if (strstr(units->names, name)) {
            *size = units->size;
            *text += length + strspn(*text + length, " ");
            return true;
        }
    }
    return false;
}

bool quantity_parse(Quantity quantity, const char *text, double *value)
{
    *value = 0;
    text += strspn(text, " ");
    int terms = 0;
    do {
        double number = 0, size = 1;
        if (!take_number(&text, quantity == QUANTITY_COUNT, &number))
            return false;
        if ((*text || terms > 0) && !take_unit(&text, QUANTITIES[quantity].units, &size))
            return false;
        *value += number * size;
        terms++;
    } while (*text && quantity == QUANTITY_SECONDS);
    return !*text && *value <= (quantity == QUANTITY_PERCENT ? 100 : LARGEST);
}

const char *quantity_shape(Quantity quantity)
{
    return QUANTITIES[quantity].shape;
}
