/* engine.h: carrying a recorded job out. docs/architecture.md describes the protocol. */
#ifndef ROWBOAT_ENGINE_H
#define ROWBOAT_ENGINE_H

#include "store/store.h"

/* What a run is for. They combine. */
typedef enum {
    GOAL_COPY = 1,   /* whatever is left of the job */
    GOAL_RETRY = 2,  /* the rejected rows, once more */
    GOAL_VERIFY = 4, /* compare the two sides; the verdicts are in the store's tables */
    GOAL_REPAIR = 8, /* with GOAL_VERIFY: mend what differs, then compare again */
} Goal;

/* Called on the calling thread a few times a second while the job runs. */
typedef void (*JobTick)(void *data);

/*
 * The caller holds the job's lock, and the profile's endpoints are resolved. A job whose goals
 * write is recorded as running already; the state that it ends in is recorded here. Meanwhile
 * SIGINT and SIGTERM pause it. Fails with ERROR_STOPPED, ERROR_LIMIT or ERROR_FAILED.
 */
bool engine_run(Store *store, gint64 job, const Profile *profile, Goal goals, JobTick tick,
                void *data, GError **error);

/* Records the job as cancelled, having dropped its ledger if the target can be reached. */
bool engine_cancel(Store *store, gint64 job, const Profile *profile, GError **error);

#endif
