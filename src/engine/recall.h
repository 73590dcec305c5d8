/* recall.h: a row that the target has already keeps the numbers and UUIDs that it was issued. */
#ifndef ROWBOAT_RECALL_H
#define ROWBOAT_RECALL_H

#include "engine/lane.h"

/* Looks up the rows of the shaper's last batch by their key, and has it keep what is found. */
bool recall_issued(Connection *target, const Lane *lane, Shaper *shaper, const Batch *shaped,
                   GError **error);

#endif
