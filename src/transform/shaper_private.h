/* shaper_private.h: what shaper.c and shaper_number.c share. */
#ifndef ROWBOAT_SHAPER_PRIVATE_H
#define ROWBOAT_SHAPER_PRIVATE_H

#include "transform/shaper.h"

/* One ShapeColumn at work. */
typedef struct {
    const ShapeColumn *column;
    Chain *chain;
    int place;     /* in `in`, of its origin's text; or -1 */
    bool decoded;  /* the cell there is not that text yet */
    GString *text; /* room for the text */
    Cell assigned; /* the field's value in this row, if is_assigned */
    bool is_assigned;
    Cell result;
    bool counts; /* the result is only its sequence's input */

    /* Of a column with a sequence. */
    char *sequence;
    Batch *inputs;   /* for each shaped row, the sequence's input; NULL when it wants no number */
    GArray *numbers; /* gint64, likewise; NO_NUMBER until it has one */
} Slot;

enum { NO_NUMBER = -1 };

/* Where a cell of `out` comes from: a slot's result, or else a cell that was read. */
typedef struct {
    Slot *slot;
    guint place;
} Tap;

struct Shaper {
    Row row; /* first, so that it stands for the Shaper */
    const Shape *shape;
    Chain *chain;
    Slot *slots;
    GPtrArray *working;  /* Slot: those that any chain works on */
    GPtrArray *counting; /* Slot: those with a sequence */
    GArray *taps;        /* Tap */
    bool passes;         /* the batch that is read is the shaped one already */
    Shaped shaped;
    Batch *batch;
    Batch *assigned; /* for each shaped row, if any are counted: the fields that are set */
    guint at;        /* the row of shaped.read that is being worked on */
};

/* Makes a shaped row the one that chains see again. */
void shaper_revisit(Shaper *shaper, guint row);

/* Gives the slot's cells in a shaped row that value. */
void shaper_put(Shaper *shaper, guint row, const Slot *slot, Cell value);

void shaper_fail(Shaper *shaper, guint row, const Slot *slot, const char *why);

#endif
