#include "engine/crew.h"

#include "base/list.h"
#include "engine/brake.h"

enum { SMALL_TABLE_BYTES = 32 << 20 };

/* A lane and who is on it. All but the lane's own fields are under the run's lock. */
typedef struct {
    Lane *lane;
    bool opened, cutting, exhausted;
    guint working;
} Post;

typedef struct {
    Run *run;
    const Pass *pass;
    void *data;
    GArray *posts;
    guint first;     /* those before it are exhausted */
    guint with_rows; /* lanes that have not reached `finish` */
} Crew;

typedef struct {
    Crew *crew;
    Worker *worker;
    pthread_t thread;
} Hand;

static Post *post_at(const Crew *crew, guint index)
{
    return &g_array_index(crew->posts, Post, index);
}

static bool is_free(const Post *post)
{
    return !post->exhausted && !post->cutting && !(post->working && post->lane->serial);
}

/* A small table that has been begun is seen through, rather than left until the large ones end. */
static Post *choose_post(const Crew *crew, Post *last)
{
    if (last && is_free(last) && last->lane->record->estimated_bytes < SMALL_TABLE_BYTES)
        return last;
    for (guint i = crew->first; i < crew->posts->len; i++)
        if (is_free(post_at(crew, i)))
            return post_at(crew, i);
    return NULL;
}

/* Waits for a lane to cut a chunk from, and returns NULL when there will be none. */
static Post *take_post(Crew *crew, Post *last)
{
    Run *run = crew->run;
    Post *found = NULL;
    pthread_mutex_lock(&run->lock);
    while (!found && !run->halt) {
        while (crew->first < crew->posts->len && post_at(crew, crew->first)->exhausted)
            crew->first++;
        if (crew->first == crew->posts->len)
            break;
        found = choose_post(crew, last);
        if (found)
            found->cutting = true;
        else
            pthread_cond_wait(&run->changed, &run->lock);
    }
    pthread_mutex_unlock(&run->lock);
    return found;
}

/* Whoever cut stays on the lane, with a chunk or without, until leave_post. */
static void end_cut(Crew *crew, Post *post, bool exhausted)
{
    pthread_mutex_lock(&crew->run->lock);
    post->cutting = false;
    post->opened = true;
    post->exhausted = exhausted;
    post->working++;
    pthread_cond_broadcast(&crew->run->changed);
    pthread_mutex_unlock(&crew->run->lock);
}

/* Whether the lane is now the caller's to finish. */
static bool leave_post(Crew *crew, Post *post)
{
    Run *run = crew->run;
    pthread_mutex_lock(&run->lock);
    bool last = --post->working == 0 && post->exhausted && !run->halt;
    if (last && --crew->with_rows == 0)
        run->phase = crew->pass->last_phase;
    pthread_cond_broadcast(&run->changed);
    pthread_mutex_unlock(&run->lock);
    return last;
}

static void halt_at(Run *run, const Lane *lane, GError **error)
{
    if (!error_is(*error, ERROR_LIMIT))
        fail_in(error, "%s", lane->record->to);
    run_halt(run, error);
}

static void *work(void *data)
{
    Crew *crew = ((Hand *)data)->crew;
    Worker *worker = ((Hand *)data)->worker;
    const Pass *pass = crew->pass;
    for (Post *post = NULL; (post = take_post(crew, post));) {
        Lane *lane = post->lane;
        GError *error = NULL;
        g_autoptr(Chunk) chunk = NULL;
        if (!brake_await_calm(crew->run->brake, &error))
            run_halt(crew->run, &error);
        else if (!(post->opened || pass->open(worker, lane, crew->data, &error)) ||
                 !pass->cut(worker, lane, &chunk, &error))
            halt_at(crew->run, lane, &error);
        end_cut(crew, post, chunk == NULL);
        if (chunk && run_goes_on(crew->run, NULL) && !pass->work(worker, lane, chunk, &error))
            halt_at(crew->run, lane, &error);
        if (!leave_post(crew, post))
            continue;
        if (pass->finish && !pass->finish(worker, lane, &error))
            halt_at(crew->run, lane, &error);
        g_clear_pointer(&post->lane, lane_free);
    }
    return NULL;
}

static void run_hands(Crew *crew)
{
    Run *run = crew->run;
    Hand hands[MOST_WORKERS];
    guint started = 0;
    for (; started < run->worker_count; started++) {
        Hand *hand = &hands[started];
        *hand = (Hand){.crew = crew, .worker = &run->workers[started]};
        int status = pthread_create(&hand->thread, NULL, work, hand);
        if (status != 0) {
            GError *error = NULL;
            fail(&error, ERROR_FAILED, "cannot start a worker: %s; lower settings.workers",
                 g_strerror(status));
            run_halt(run, &error);
            break;
        }
    }
    while (started > 0)
        pthread_join(hands[--started].thread, NULL);
}

bool crew_run(Run *run, const Pass *pass, void *data, GError **error)
{
    g_autoptr(GPtrArray) records = store_table_records(run->store, run->job, error);
    if (!records)
        return false;
    g_autoptr(GArray) posts = g_array_new(FALSE, FALSE, sizeof(Post));
    FOR_EACH (TableRecord, record, records)
        if (pass->wants(run, record))
            g_array_append_vals(posts, &(Post){.lane = lane_new(run, record)}, 1);
    Crew crew = {.run = run, .pass = pass, .data = data, .posts = posts, .with_rows = posts->len};
    if (posts->len > 0) {
        run_set_phase(run, pass->phase);
        run_hands(&crew);
    }
    for (guint i = 0; i < posts->len; i++)
        lane_free(post_at(&crew, i)->lane);
    return run_goes_on(run, error);
}
