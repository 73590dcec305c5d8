/* show.h: the parts of results that more than one command prints. */
#ifndef ROWBOAT_SHOW_H
#define ROWBOAT_SHOW_H

#include "cli/command.h"

/* A line for each TableStatus, and their total. Columns that would say nothing are left out. */
void show_tables(const JobStatus *status, const GPtrArray *tables);

/* The verdict on each TableStatus, the first differences, and what was not checked. */
bool show_verification(const Call *call, const GPtrArray *tables, GError **error);

/* The job as it stands: as JSON if that was asked for, else one sentence. */
bool show_state(const Call *call, GError **error);

/* A line for each thing to do next, with its exact command. tables may be NULL. */
GPtrArray *show_next(const Call *call, const JobStatus *status, const GPtrArray *tables,
                     Goal goals);

bool show_differs(const GPtrArray *tables);

#endif
