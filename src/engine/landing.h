/* landing.h: one chunk's rows and its marker, committed together. */
#ifndef ROWBOAT_LANDING_H
#define ROWBOAT_LANDING_H

#include "engine/lane.h"

/*
 * Writes a chunk that is stored and is known not to have landed, trying again after a deadlock, and
 * records it. Whether it landed is open after a failure, but for the error limit.
 */
bool land_chunk(Worker *worker, Lane *lane, const Chunk *chunk, GError **error);

#endif
