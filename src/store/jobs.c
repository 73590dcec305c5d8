/* jobs.c: a job's own row, read and written. */
#include "base/error.h"
#include "base/list.h"
#include "store/counts.h"
#include "store/lock.h"
#include "store/record.h"

const char *const JOB_STATE_NAMES[] = {"running",   "paused", "interrupted", "failed",
                                       "cancelled", "done",   NULL};
static const char *const REQUEST_NAMES[] = {"none", "pause", "cancel", NULL};

static gint64 now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static bool no_such_job(Store *store, gint64 job, GError **error)
{
    return fail(error, ERROR_REFUSED,
                "there is no job %" G_GINT64_FORMAT " in %s; `rowboat jobs` lists those there are",
                job, store->path);
}

void job_status_free(JobStatus *status)
{
    if (!status)
        return;
    char *texts[] = {status->name,  status->profile_path, status->source,  status->target,
                     status->error, status->phase,        status->waiting, status->snapshot};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(status);
}

static JobStatus *read_status(Store *store, gint64 job, GError **error)
{
    Query q = db_query(
        &store->db,
        "SELECT name, profile_path, j.source, j.target, state, at_limit, error, j.phase, waiting,"
        " snapshot, created_at, progress_at, finished_at, j.seconds, limit_rows, limit_percent,"
        " rows_per_second, bytes_per_second, count(t.id), sum(t.phase = 'done'), sum(read),"
        " sum(written), sum(rejected), sum(filtered), sum(ignored), sum(bytes), sum(in_flight),"
        " sum(" EXPECTED_ROWS ") FROM jobs j LEFT JOIN tables t ON t.job = j.id"
        " WHERE j.id = ? GROUP BY j.id",
        "i", job);
    JobStatus *status = db_next(&q) ? g_new(JobStatus, 1) : NULL;
    if (status)
        *status = (JobStatus){
            .id = job,
            .name = db_text(&q, 0),
            .profile_path = db_text(&q, 1),
            .source = db_text(&q, 2),
            .target = db_text(&q, 3),
            .state = db_choice(&q, 4, JOB_STATE_NAMES),
            .at_limit = db_int(&q, 5),
            .error = db_text(&q, 6),
            .phase = db_text(&q, 7),
            .waiting = db_text(&q, 8),
            .snapshot = db_text(&q, 9),
            .created_at = db_int(&q, 10),
            .progress_at = db_int(&q, 11),
            .finished_at = db_int(&q, 12),
            .seconds = db_double(&q, 13),
            .error_limit = {db_int(&q, 14), db_double(&q, 15)},
            .rows_per_second = db_double(&q, 16),
            .bytes_per_second = db_double(&q, 17),
            .tables = (guint)db_int(&q, 18),
            .tables_done = (guint)db_int(&q, 19),
            .rows = db_counts(&q, 20),
            .in_flight = db_int(&q, 26),
            .expected = db_int(&q, 27),
        };
    if (db_finish(&q, error) && (status || no_such_job(store, job, error)))
        return status;
    job_status_free(status);
    return NULL;
}

JobStatus *store_job(Store *store, gint64 job, GError **error)
{
    /* The lock is tried on both sides of the read, as a run may start or end in between. */
    bool locked = store_is_locked(store, job);
    JobStatus *status = read_status(store, job, error);
    if (!status)
        return NULL;
    bool active = status->state == JOB_RUNNING || status->phase;
    if (active && (locked || store_is_locked(store, job))) {
        status->state = JOB_RUNNING;
    } else {
        status->state = status->state == JOB_RUNNING ? JOB_INTERRUPTED : status->state;
        g_clear_pointer(&status->phase, g_free);
        g_clear_pointer(&status->waiting, g_free);
        status->in_flight = 0;
        status->rows_per_second = status->bytes_per_second = 0;
    }
    gint64 sent = status->rows.read + status->in_flight;
    status->fraction = fraction_done(sent, status->expected, status->tables_done == status->tables);
    status->seconds_left = status->rows_per_second > 0 && status->expected > sent
                               ? (double)(status->expected - sent) / status->rows_per_second
                               : -1;
    return status;
}

GPtrArray *store_jobs(Store *store, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    Query query = db_query(&store->db, "SELECT id FROM jobs ORDER BY id DESC", "");
    while (db_next(&query))
        g_array_append_vals(ids, &(gint64){db_int(&query, 0)}, 1);
    if (!db_finish(&query, error))
        return NULL;
    g_autoptr(GPtrArray) jobs = list_new(job_status_free);
    for (guint i = 0; i < ids->len; i++) {
        JobStatus *status = store_job(store, g_array_index(ids, gint64, i), error);
        if (!status)
            return NULL;
        g_ptr_array_add(jobs, status);
    }
    return g_steal_pointer(&jobs);
}

char *store_profile_text(Store *store, gint64 job, GError **error)
{
    Query query = db_query(&store->db, "SELECT profile FROM jobs WHERE id = ?", "i", job);
    g_autofree char *text = db_next(&query) ? db_text(&query, 0) : NULL;
    if (!db_finish(&query, error) || (!text && !no_such_job(store, job, error)))
        return NULL;
    return g_steal_pointer(&text);
}

void job_record_free(JobRecord *record)
{
    if (!record)
        return;
    g_free(record->uid);
    g_free(record->in_doubt);
    g_hash_table_unref(record->vars);
    g_free(record);
}

JobRecord *store_job_record(Store *store, gint64 job, GError **error)
{
    JobRecord *record = g_new0(JobRecord, 1);
    record->vars = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Query query =
        db_query(&store->db,
                 "SELECT uid, ledger_live, in_doubt, v.name, v.value, verifies FROM jobs j"
                 " LEFT JOIN vars v ON v.job = j.id WHERE j.id = ?",
                 "i", job);
    while (db_next(&query)) {
        if (!record->uid)
            *record = (JobRecord){db_text(&query, 0), record->vars, db_int(&query, 1),
                                  db_text(&query, 2), db_int(&query, 5)};
        if (db_peek(&query, 3))
            g_hash_table_insert(record->vars, db_text(&query, 3), db_text(&query, 4));
    }
    if (db_finish(&query, error) && (record->uid || no_such_job(store, job, error)))
        return record;
    job_record_free(record);
    return NULL;
}

bool store_add_job(Store *store, const Profile *profile, gint64 *job, GError **error)
{
    Db *db = &store->db;
    return db_begin(db, DURABLE, error) &&
           db_end(db,
                  db_number(db, job, error,
                            "INSERT INTO jobs (uid, name, state, created_at)"
                            " VALUES (lower(hex(randomblob(8))), ?, 'running', ?) RETURNING id",
                            "ti", profile->name, now()) &&
                      store_set_profile(store, *job, profile, error) &&
                      store_set_limit(store, *job, profile->error_limit, error),
                  error);
}

bool store_delete_job(Store *store, gint64 job, GError **error)
{
    /* The checkpoint takes the rejected rows out of the write-ahead log too. */
    return db_run(&store->db, error, "DELETE FROM jobs WHERE id = ?", "i", job) &&
           db_script(&store->db, "PRAGMA wal_checkpoint(TRUNCATE)", error);
}

bool store_set_profile(Store *store, gint64 job, const Profile *profile, GError **error)
{
    Db *db = &store->db;
    g_autofree char *yaml = profile_to_yaml(profile);
    g_autofree char *source = endpoint_url(profile->source);
    g_autofree char *target = endpoint_url(profile->target);
    if (!db_begin(db, DURABLE, error))
        return false;
    bool ok = db_run(db, error,
                     "UPDATE jobs SET profile = ?, profile_path = ?, source = ?, target = ?"
                     " WHERE id = ?",
                     "tttti", yaml, profile->path, source, target, job) &&
              db_run(db, error, "DELETE FROM vars WHERE job = ?", "i", job);
    GHashTableIter vars;
    g_hash_table_iter_init(&vars, profile->vars);
    for (void *name, *value; ok && g_hash_table_iter_next(&vars, &name, &value);)
        ok = db_run(db, error, "INSERT INTO vars VALUES (?, ?, ?)", "itt", job, name, value);
    return db_end(db, ok, error);
}

bool store_set_limit(Store *store, gint64 job, ErrorLimit limit, GError **error)
{
    return db_run(&store->db, error,
                  "UPDATE jobs SET limit_rows = ?, limit_percent = ? WHERE id = ?", "idi",
                  limit.rows, limit.percent, job);
}

bool store_set_in_doubt(Store *store, gint64 job, const char *decision, GError **error)
{
    return db_run(&store->db, error, "UPDATE jobs SET in_doubt = ? WHERE id = ?", "ti", decision,
                  job);
}

bool store_set_verifies(Store *store, gint64 job, GError **error)
{
    return db_run(&store->db, error, "UPDATE jobs SET verifies = 1 WHERE id = ?", "i", job);
}

bool store_set_snapshot(Store *store, gint64 job, const char *snapshot, GError **error)
{
    return db_run(&store->db, error, "UPDATE jobs SET snapshot = ? WHERE id = ?", "ti", snapshot,
                  job);
}

bool store_set_ledger_live(Store *store, gint64 job, bool live, GError **error)
{
    Db *db = &store->db;
    return db_begin(db, DURABLE, error) &&
           db_end(
               db,
               db_run(db, error, "UPDATE jobs SET ledger_live = ? WHERE id = ?", "ni", live, job),
               error);
}

bool store_set_state(Store *store, gint64 job, JobState state, const GError *failure,
                     GError **error)
{
    Db *db = &store->db;
    return db_begin(db, job_state_finished(state) ? DURABLE : LAZY, error) &&
           db_end(db,
                  db_run(db, error,
                         "UPDATE jobs SET state = ?, error = ?, at_limit = ?, finished_at = ?"
                         " WHERE id = ?",
                         "ttnii", JOB_STATE_NAMES[state], failure ? failure->message : NULL,
                         error_is(failure, ERROR_LIMIT), job_state_finished(state) ? now() : 0,
                         job),
                  error);
}

bool store_set_progress(Store *store, gint64 job, const Progress *progress, GError **error)
{
    return db_run(&store->db, error,
                  "UPDATE jobs SET phase = ?, waiting = ?, seconds = seconds + ?,"
                  " rows_per_second = ?, bytes_per_second = ?,"
                  " progress_at = iif(?, ?, progress_at) WHERE id = ?",
                  "ttdddnii", progress->phase, progress->waiting, progress->seconds,
                  progress->rows_per_second, progress->bytes_per_second, progress->moved, now(),
                  job);
}

bool store_set_idle(Store *store, gint64 job, GError **error)
{
    Db *db = &store->db;
    return db_run(db, error, "UPDATE tables SET in_flight = 0 WHERE job = ? AND in_flight", "i",
                  job) &&
           db_run(db, error,
                  "UPDATE jobs SET phase = NULL, waiting = NULL, request = NULL WHERE id = ?", "i",
                  job);
}

bool store_request(Store *store, gint64 job, Request request, GError **error)
{
    return db_run(&store->db, error,
                  "UPDATE jobs SET request = ? WHERE id = ? AND request IS NOT 'cancel'", "ti",
                  REQUEST_NAMES[request], job);
}

bool store_requested(Store *store, gint64 job, Request *request, GError **error)
{
    Query query = db_query(&store->db, "SELECT request FROM jobs WHERE id = ?", "i", job);
    *request = db_next(&query) ? db_choice(&query, 0, REQUEST_NAMES) : REQUEST_NONE;
    return db_finish(&query, error);
}
