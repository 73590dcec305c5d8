/* quantity.h: numbers with units, as operators write them. */
#ifndef ROWBOAT_QUANTITY_H
#define ROWBOAT_QUANTITY_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    QUANTITY_COUNT,   /* 50000, 50_000, 50,000 */
    QUANTITY_BYTES,   /* 512, 20MB, 1.5 GiB */
    QUANTITY_SECONDS, /* 90, 500ms, 30m, 1h30m */
    QUANTITY_PERCENT, /* 2, 0.5% */
} Quantity;

/* False for anything else, and for a value that is negative or absurdly large. */
bool quantity_parse(Quantity quantity, const char *text, double *value);

/* What it looks like, for messages: "a duration such as 90s, 30m or 2h". */
const char *quantity_shape(Quantity quantity);

#endif
