/* replan.h: planning a job again, for a changed profile or for tables that are to be redone. */
#ifndef ROWBOAT_REPLAN_H
#define ROWBOAT_REPLAN_H

#include "job/held.h"

typedef struct Replan Replan;

/* Asks the servers, and refuses what would leave written rows wrong. redo may be NULL. */
Replan *replan_new(Job *job, char *const *redo, GError **error);
void replan_free(Replan *replan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replan, replan_free)

/* Within a transaction of the store: puts the new tables and steps in place of the old. */
bool replan_record(Replan *replan, bool *adds_work, GError **error);

#endif
