/* engine.c: the supervisor, which carries requests in and progress out while the director works. */
#include "engine/engine.h"

#include "engine/brake.h"
#include "engine/custody.h"
#include "engine/director.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>

static const double TICK_SECONDS = 0.2;
static const double RATE_SECONDS = 3;  /* over which the rates are smoothed */
static const double GRACE_SECONDS = 2; /* after a stop, a second signal ends the process */

static const int PAUSE_SIGNALS[] = {SIGINT, SIGTERM};
static atomic_int signalled;

typedef struct {
    Run *run;
    bool ended; /* under the run's lock; the director has left its result in `error` */
    GError *error;

    double ticked_at, halted_at;
    gint64 rows, bytes; /* sent before the last tick */
    double recent_rows, recent_bytes, recent_seconds;
} Supervisor;

static void note_signal(G_GNUC_UNUSED int number)
{
    signalled = 1;
}

static void set_pause_signals(void (*handler)(int), struct sigaction *before)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (guint i = 0; i < G_N_ELEMENTS(PAUSE_SIGNALS); i++)
        sigaction(PAUSE_SIGNALS[i], &action, before ? &before[i] : NULL);
}

static bool heed_requests(Run *run, GError **error)
{
    Request request = REQUEST_NONE;
    if (!store_requested(run->store, run->job, &request, error))
        return false;
    if (atomic_exchange(&signalled, 0))
        return fail(error, ERROR_STOPPED, "paused by a signal");
    pthread_mutex_lock(&run->lock);
    bool heeded = run->cancelled;
    run->cancelled |= request == REQUEST_CANCEL;
    /* Set with the flag, so that it cannot fall on the cancel's own work. */
    if (request != REQUEST_NONE && !heeded && (!run->halt || is_transient(run->halt))) {
        g_clear_error(&run->halt);
        fail(&run->halt, ERROR_STOPPED, "%s on request", run->cancelled ? "stopped" : "paused");
        pthread_cond_broadcast(&run->changed);
    }
    pthread_mutex_unlock(&run->lock);
    return true;
}

static bool record_progress(Supervisor *s, GError **error)
{
    Run *run = s->run;
    pthread_mutex_lock(&run->lock);
    const char *phase = run->phase;
    g_autofree char *waiting = g_strdup(run->waiting);
    gint64 rows = run->sent_rows - s->rows, bytes = run->sent_bytes - s->bytes;
    pthread_mutex_unlock(&run->lock);

    double now = run_clock(), seconds = now - s->ticked_at, kept = exp(-seconds / RATE_SECONDS);
    s->ticked_at = now;
    s->rows += rows;
    s->bytes += bytes;
    s->recent_rows = s->recent_rows * kept + (double)rows;
    s->recent_bytes = s->recent_bytes * kept + (double)bytes;
    s->recent_seconds = s->recent_seconds * kept + seconds;
    double span = fmax(s->recent_seconds, TICK_SECONDS);
    Progress progress = {
        phase,   waiting, seconds, floor(s->recent_rows / span), floor(s->recent_bytes / span),
        rows > 0};
    return store_set_progress(run->store, run->job, &progress, error);
}

/* Calls that have not ended by themselves a tick after a stop are ended, on the servers too. */
static void hasten_stop(Supervisor *s)
{
    Run *run = s->run;
    pthread_mutex_lock(&run->lock);
    bool halted = run->halt && !is_transient(run->halt);
    /* Under the lock, lest a cancel lift the halt and have its own calls interrupted. */
    if (halted && s->halted_at > 0) {
        server_interrupt(run->source);
        server_interrupt(run->target);
        brake_interrupt(run->brake);
    }
    pthread_mutex_unlock(&run->lock);
    if (halted && s->halted_at == 0)
        s->halted_at = run_clock();
    else if (halted && run_clock() - s->halted_at > GRACE_SECONDS)
        set_pause_signals(SIG_DFL, NULL);
}

static void *run_director(void *data)
{
    Supervisor *s = data;
    direct(s->run, &s->error);
    pthread_mutex_lock(&s->run->lock);
    s->ended = true;
    pthread_cond_broadcast(&s->run->changed);
    pthread_mutex_unlock(&s->run->lock);
    return NULL;
}

static bool await_tick(Supervisor *s)
{
    double until = run_clock() + TICK_SECONDS;
    pthread_mutex_lock(&s->run->lock);
    while (!s->ended && run_clock() < until)
        run_await_change(s->run, until);
    bool ended = s->ended;
    pthread_mutex_unlock(&s->run->lock);
    return !ended;
}

static bool supervise(Run *run, JobTick tick, void *data, GError **error)
{
    Supervisor s = {.run = run, .ticked_at = run_clock()};
    pthread_t director;
    int status = pthread_create(&director, NULL, run_director, &s);
    if (status != 0)
        return fail(error, ERROR_FAILED, "cannot start a thread: %s", g_strerror(status));
    while (await_tick(&s)) {
        GError *cause = NULL;
        if (!heed_requests(run, &cause) || !record_progress(&s, &cause))
            run_halt(run, &cause);
        hasten_stop(&s);
        if (tick)
            tick(data);
    }
    pthread_join(director, NULL);
    record_progress(&s, NULL);
    return !s.error || fail_take(error, &s.error);
}

bool engine_run(Store *store, gint64 job, const Profile *profile, Goal goals, JobTick tick,
                void *data, GError **error)
{
    g_autoptr(Run) run = run_new(store, job, profile, error);
    if (!run)
        return false;
    run->goals = goals;
    run->unfinished = goals & (GOAL_COPY | GOAL_RETRY);
    /* A closed terminal or pipe is no reason to stop, and a full quota is told as an error. */
    (void)signal(SIGHUP, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    struct sigaction before[G_N_ELEMENTS(PAUSE_SIGNALS)];
    set_pause_signals(note_signal, before);
    bool ok = supervise(run, tick, data, error);
    for (guint i = 0; i < G_N_ELEMENTS(PAUSE_SIGNALS); i++)
        sigaction(PAUSE_SIGNALS[i], &before[i], NULL);
    return ok;
}

bool engine_cancel(Store *store, gint64 job, const Profile *profile, GError **error)
{
    g_autoptr(Run) run = run_new(store, job, profile, error);
    return run && custody_abandon(run, error);
}
