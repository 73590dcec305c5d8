/* lane.h: one table during one pass: its two sides, and the ranges that it is cut into. */
#ifndef ROWBOAT_LANE_H
#define ROWBOAT_LANE_H

#include "engine/run.h"
#include "transform/shaper.h"

typedef struct {
    TableRecord *record;
    TableSpec *spec;
    double opened_at; /* on run_clock */

    /* Set while the lane is opened, and not changed afterwards. */
    Table *source, *target;
    Shape *shape;
    Mapping *mapping;      /* from the shape's table */
    Layout *read, *shaped; /* of the source's rows, and of the mapping's written pairs */
    GPtrArray *split;      /* const Column: the source's, by which it is cut */
    Reading reading;       /* of `read` */
    bool null_keys;        /* a key may start with NULL */
    bool serial;           /* one worker at a time may have it */
    WriteMode mode;        /* by which a copy or a retry writes */
    bool untriggered;      /* the target is known to have no triggers */
    void *own;             /* the pass's */
    GDestroyNotify free_own;

    Shaper *shapers[MOST_WORKERS + 1]; /* each worker's own, by its slot; made when first needed */

    /* For the one worker that is cutting. */
    GPtrArray *pending; /* Chunk: cut earlier, and not landed; the last comes first */
    Chunk *last;        /* the range that the next one follows, or NULL */

    pthread_mutex_t lock; /* for those below */
    guint chunk_rows;     /* the size of the next chunk; 0 before the first */
    guint first_rows;
    gint64 in_flight;
    double clocked_at; /* when its time was last recorded; 0 before it is opened */
    GHashTable *told;  /* the set of columns whose inexact values have been named */
} Lane;

Lane *lane_new(const Run *run, TableRecord *record); /* borrows the record */
void lane_free(Lane *lane);

/* With the source described: applies the spec's columns and transformers. */
bool lane_shape(const Worker *worker, Lane *lane, GError **error);
/* Then, with the target described: pairs their columns, and sets the reading up with no split. */
bool lane_map(Lane *lane, GError **error);
/* Reads the columns that the table's first chunk read, since its rejects are stored so. */
bool lane_keep_layout(Worker *worker, Lane *lane, GError **error);
Shaper *lane_shaper(Lane *lane, const Worker *worker, GError **error);
void lane_split_take(Lane *lane, GPtrArray *split);

/* The target's columns (const Column) that order rows just as the split does, or NULL. */
GPtrArray *lane_target_split(const Lane *lane);

/* The next range after lane->last, or NULL when the table is all cut. */
bool lane_cut(Worker *worker, Lane *lane, Chunk **chunk, GError **error);

/* Sizes later chunks by what one has just taken. */
void lane_pace(Lane *lane, gint64 rows, gint64 bytes, double seconds);

/* Records the time spent, and more rows as sent and not committed; or fewer, if negative. */
bool lane_fly(Lane *lane, Run *run, gint64 rows, GError **error);

#endif
