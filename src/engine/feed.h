/* feed.h: the rows of one range, each batch read while the one before it is being used. */
#ifndef ROWBOAT_FEED_H
#define ROWBOAT_FEED_H

#include "engine/run.h"
#include "store/scratch.h"

enum { BATCH_BYTES = 2 << 20 };

typedef struct Feed Feed;

/* Reads on the worker's source or mirror connection. It borrows the reading. */
Feed *feed_new(Worker *worker, Side side, const Reading *reading, const Range *range,
               GError **error);

/*
 * *batch is valid until the next call, never empty, and NULL after the last one. The source's
 * batches wait for the throttle and count as progress.
 */
bool feed_next(Feed *feed, const Batch **batch, GError **error);

/* A read that is abandoned costs its connection, unless that holds a snapshot. */
void feed_free(Feed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

#endif
