/* crew.h: the workers, taking chunks from all the tables of a pass, the largest table first. */
#ifndef ROWBOAT_CREW_H
#define ROWBOAT_CREW_H

#include "engine/lane.h"

/* What is done to each table. For one lane, only calls of `work` overlap: with each other and cut.
 */
typedef struct {
    bool (*wants)(Run *run, const TableRecord *record);
    bool (*open)(Worker *worker, Lane *lane, void *data, GError **error);
    /* *chunk is NULL when there are no more. */
    bool (*cut)(Worker *worker, Lane *lane, Chunk **chunk, GError **error);
    bool (*work)(Worker *worker, Lane *lane, const Chunk *chunk, GError **error);
    /* After all its chunks. It may be NULL. */
    bool (*finish)(Worker *worker, Lane *lane, GError **error);
    const char *phase;
    const char *last_phase; /* when nothing but `finish` is left */
} Pass;

/* Returns when all the workers have ended. The first failure halts the run, and names its table. */
bool crew_run(Run *run, const Pass *pass, void *data, GError **error);

#endif
