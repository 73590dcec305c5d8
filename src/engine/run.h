/*
 * run.h: what the threads of one run share.
 *
 * The supervisor (engine.c) watches, the director (director.c) leads, and during a pass the workers
 * (crew.c) move rows. A field with no other note is the director's, and workers only read it.
 */
#ifndef ROWBOAT_RUN_H
#define ROWBOAT_RUN_H

#include "base/error.h"
#include "connector/catalog.h"
#include "engine/engine.h"
#include "store/chunks.h"
#include "store/record.h"

#include <pthread.h>

typedef struct Run Run;
typedef struct Brake Brake; /* brake.h */

/* Connections are opened when they are first needed. */
typedef struct {
    Run *run;
    guint slot;         /* in the ledger; the director has slot 0 */
    Connection *source; /* reads the source */
    Connection *target; /* writes the target, and holds the slot */
    Connection *mirror; /* reads the target */
} Worker;

struct Run {
    Store *store;
    gint64 job;
    JobRecord *record;
    const Profile *profile;
    Goal goals;           /* those not yet reached */
    bool unfinished;      /* the job is recorded as running */
    gint64 newest_reject; /* when the run began: none is tried twice in one run */
    Server *source, *target;
    Brake *brake;

    Worker director, workers[MOST_WORKERS];
    guint worker_count;
    bool in_snapshot; /* the workers' source connections share one */

    GPtrArray *steps;        /* StepRecord; each is changed only by the thread that runs it */
    GHashTable *table_steps; /* a target table's name to its StepRecords */
    GHashTable *verified;    /* the names of those whose verdict is this run's; under the lock */

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    GError *halt; /* why the work must stop */
    bool cancelled;
    const char *phase;
    char *waiting;
    gint64 sent_rows, sent_bytes;
    gint64 advances; /* pieces of work that will not have to be done again */
    ErrorLimit limit;
    gint64 read, rejected, expected; /* the job's rows */
};

Run *run_new(Store *store, gint64 job, const Profile *profile, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

double run_clock(void); /* seconds that never go back */

/* Whether the failure is one that waiting may mend. */
bool is_transient(const GError *error);

/* Takes the error as the reason to stop, unless there is one already that is no more transient. */
void run_halt(Run *run, GError **cause);

/* False, with the reason, when the work must stop. A transient one lets a chunk finish. */
bool run_goes_on(Run *run, GError **error);
bool run_lets_finish(Run *run, GError **error);

/* Waits, unless or until run_lets_finish is false. */
bool run_wait(Run *run, double seconds, GError **error);
/* With the lock held: waits for a broadcast, or for that time on run_clock. */
void run_await_change(Run *run, double until);

void run_set_phase(Run *run, const char *phase);
void run_set_waiting(Run *run, const char *why); /* NULL when the wait is over */
void run_count_sent(Run *run, const Batch *batch);
void run_advance(Run *run);

/* A line for the job's log; cause and table as for store_add_log. A failure halts the run. */
void run_log(Run *run, Severity severity, const char *cause, const char *table, const char *format,
             ...) G_GNUC_PRINTF(5, 6);

Connection *worker_source(Worker *worker, GError **error);
Connection *worker_target(Worker *worker, GError **error);
Connection *worker_mirror(Worker *worker, GError **error);

/* Closes every connection, but for those that hold a snapshot. */
void run_disconnect(Run *run);

/* A stop waits for the commit, so that the counts that it leaves are final. */
bool run_commit(Connection *target, GError **error);

#endif
