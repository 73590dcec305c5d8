#include "engine/copy.h"

#include "base/list.h"
#include "base/text.h"
#include "connector/catalog.h"
#include "engine/boundary.h"
#include "engine/crew.h"
#include "engine/landing.h"
#include "engine/limit.h"
#include "engine/steps.h"

#include <string.h>

/* A table that is done sooner gets no line in the log, which thousands of them would drown. */
static const double NOTABLE_SECONDS = 1;

static bool check_unaltered(const Lane *lane, const Table *source, GError **error)
{
    g_autofree char *fingerprint = table_fingerprint(source);
    return g_strcmp0(fingerprint, lane->record->fingerprint) == 0 ||
           fail(error, ERROR_FAILED,
                "the columns of the source's %s have been altered since the job was planned; "
                "resume with --redo %s to copy it again as it is now",
                source->name, lane->record->to);
}

static bool check_source(Worker *worker, const Lane *lane, GError **error)
{
    g_autoptr(Table) now =
        catalog_describe(worker_source(worker, error), lane->record->from, error);
    return now && check_unaltered(lane, now, error);
}

static void restore_split(Lane *lane)
{
    GPtrArray *split = g_ptr_array_new();
    FOR_EACH (const Column, stored, lane->record->split)
        g_ptr_array_add(split, table_column(lane->source, stored->name));
    lane_split_take(lane, split);
}

/* The plan saw an empty table, but time has passed and `before` statements have run. */
static bool check_empty(Worker *worker, Lane *lane, GError **error)
{
    Connection *target = worker->target;
    bool has_rows = false;
    if (!target->ops->catalog->has_rows(target, lane->target, &has_rows, error))
        return false;
    if (!has_rows)
        return true;
    if (!lane->target->transactional ||
        (lane->spec->existing_rows == EXISTING_REFUSE && !*lane->spec->before))
        return fail(error, ERROR_FAILED,
                    "the target table has gained rows since the job was planned; if they are "
                    "wanted, cancel this job, and if not, resume with --redo %s",
                    lane->record->to);
    return store_disown_table(worker->run->store, lane->record->id, error);
}

/* The ledger cannot know what others do to a table, but one that is empty again is plain to see. */
static bool check_not_emptied(Worker *worker, const Lane *lane, GError **error)
{
    Connection *target = worker->target;
    bool has_rows = true;
    if (lane->record->written > 0 && lane->target->transactional &&
        !target->ops->catalog->has_rows(target, lane->target, &has_rows, error))
        return false;
    return has_rows || fail(error, ERROR_FAILED,
                            "the target table is empty, though the job has written %s to it; "
                            "resume with --redo %s",
                            text_amount(lane->record->written, "row").text, lane->record->to);
}

static bool begin_table(Worker *worker, Lane *lane, GError **error)
{
    lane_split_take(lane, worker->source->ops->source->choose_split(worker->source, lane->source));
    g_autoptr(GPtrArray) key = list_new(column_free);
    for (guint i = 0; i < lane->mapping->key->len; i++) {
        const Column *cells =
            lane->mapping->from->pdata[g_array_index(lane->mapping->key, guint, i)];
        g_ptr_array_add(key, column_new(shape_column(lane->shape, cells)->name, cells->type, NULL));
    }
    return (!lane->record->owned || check_empty(worker, lane, error)) &&
           store_set_layout(worker->run->store, lane->record->id, &lane->reading, key, error);
}

static bool restart_table(Worker *worker, Lane *lane, GError **error)
{
    Run *run = worker->run;
    Connection *target = worker->target;
    gint64 removed = 0;
    run_log(run, SEVERITY_WARNING, NULL, lane->record->to,
            "a %s table cannot undo a chunk that was cut short, so it is emptied and copied again",
            lane->target->engine);
    g_ptr_array_set_size(lane->pending, 0);
    return store_set_phase(run->store, lane->record->id, TABLE_COPYING, error) &&
           target->ops->sink->remove(target, &(Reading){.table = lane->target},
                                     &(Range){.kind = RANGE_ALL}, &removed, error) &&
           store_restart_table(run->store, lane->record->id, error) && limit_load(run, error);
}

/* A table with no transactions may hold a part of each pending chunk. */
static bool clear_pending(Worker *worker, Lane *lane, GError **error)
{
    Connection *target = worker->target;
    if (!lane->record->owned)
        return fail(error, ERROR_FAILED,
                    "a %s table cannot undo a chunk that was cut short, and this one has rows "
                    "that are not the job's; put it back as it was, then cancel and copy again",
                    lane->target->engine);
    if (((const Chunk *)lane->pending->pdata[0])->retry)
        return fail(error, ERROR_FAILED,
                    "a retry was cut short, and a %s table does not show which of its rows "
                    "landed; resume with --redo %s to copy it again",
                    lane->target->engine, lane->record->to);
    g_autoptr(GPtrArray) split = lane_target_split(lane);
    if (!split)
        return restart_table(worker, lane, error);
    Reading reading = {.table = lane->target,
                       .split = (const Column *const *)split->pdata,
                       .split_count = split->len};
    gint64 removed = 0;
    FOR_EACH (const Chunk, chunk, lane->pending)
        if (!target->ops->sink->remove(target, &reading, &chunk->range, &removed, error))
            return false;
    return true;
}

/* With the source described: opens the target's side, and finds what an earlier run left. */
static bool open_target(Worker *worker, Lane *lane, GError **error)
{
    const TableRecord *record = lane->record;
    lane->target = catalog_describe(worker_target(worker, error), record->to, error);
    if (!lane->target || !lane_shape(worker, lane, error) || !lane_map(lane, error) ||
        (record->started && !lane_keep_layout(worker, lane, error)))
        return false;
    if (lane->spec->write == WRITE_UPSERT && !mapping_key_is_unique(lane->mapping))
        return fail(error, ERROR_FAILED,
                    "write: upsert needs a unique key of the target on the columns that identify "
                    "a row; add one, and resume");
    /* In a table that was empty, a row could only overwrite one that shaping has made its like. */
    bool merges = record->owned && !*lane->spec->before && lane->spec->write != WRITE_IGNORE &&
                  shape_rekeys(lane->shape, lane->target);
    lane->mode = merges ? WRITE_INSERT : lane->spec->write;
    lane->serial = !lane->target->transactional;
    lane->untriggered = steps_make_bare(worker->run, record->to);
    lane->reading.find_inexact = true;
    return true;
}

static bool load_pending(Worker *worker, Lane *lane, bool retries, GError **error)
{
    g_autoptr(GPtrArray) all = store_pending_chunks(worker->run->store, lane->record->id, error);
    lane->pending = list_new(chunk_free);
    for (guint i = all ? all->len : 0; i-- > 0;)
        if (((Chunk *)all->pdata[i])->retry == retries)
            g_ptr_array_add(lane->pending, g_ptr_array_steal_index_fast(all, i));
    return all && (lane->pending->len == 0 || lane->target->transactional ||
                   clear_pending(worker, lane, error));
}

static Chunk *take_pending(Lane *lane)
{
    return lane->pending->len ? g_ptr_array_steal_index(lane->pending, lane->pending->len - 1)
                              : NULL;
}

static bool wants_copy(Run *run, const TableRecord *record)
{
    return record->phase != TABLE_DONE || steps_are_left(run, STAGE_TABLE, record->to);
}

/* Once its rows have landed the source no longer matters, and `after` may have changed the target.
 */
static bool has_rows_left(const Lane *lane)
{
    return lane->record->phase < TABLE_INDEXING;
}

static bool open_copy(Worker *worker, Lane *lane, G_GNUC_UNUSED void *data, GError **error)
{
    Store *store = worker->run->store;
    const TableRecord *record = lane->record;
    lane->opened_at = lane->clocked_at = run_clock();
    if (!has_rows_left(lane))
        return true;
    lane->source = catalog_describe(worker_source(worker, error), record->from, error);
    if (!lane->source || !check_unaltered(lane, lane->source, error) ||
        !open_target(worker, lane, error))
        return false;
    if (record->started)
        restore_split(lane);
    return (record->started ? check_not_emptied(worker, lane, error)
                            : begin_table(worker, lane, error)) &&
           load_pending(worker, lane, false, error) &&
           store_last_range(store, record->id, &lane->last, error) &&
           steps_lift_triggers(worker, record->to, error) &&
           store_set_phase(store, record->id, TABLE_COPYING, error);
}

/* A read that fails for good, or a flood of rejects, may be a column that has just been altered. */
static bool blame_source(Worker *worker, const Lane *lane, GError **cause, GError **error)
{
    g_autoptr(GError) altered = NULL;
    if ((error_is(*cause, ERROR_FAILED) || error_is(*cause, ERROR_LIMIT)) &&
        run_lets_finish(worker->run, NULL) && !check_source(worker, lane, &altered) &&
        !is_transient(altered))
        return fail_take(error, &altered);
    return fail_take(error, cause);
}

static bool cut_copy(Worker *worker, Lane *lane, Chunk **chunk, GError **error)
{
    if (!has_rows_left(lane) || (*chunk = take_pending(lane)))
        return true;
    g_autoptr(GError) cause = NULL;
    if (!lane_cut(worker, lane, chunk, &cause))
        return blame_source(worker, lane, &cause, error);
    if (!*chunk)
        return true;
    if (!store_add_chunk(worker->run->store, lane->record->id, *chunk, error))
        return false;
    boundary("chunk-cut");
    return true;
}

static bool work_copy(Worker *worker, Lane *lane, const Chunk *chunk, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return land_chunk(worker, lane, chunk, &cause) || blame_source(worker, lane, &cause, error);
}

static bool finish_copy(Worker *worker, Lane *lane, GError **error)
{
    Store *store = worker->run->store;
    const TableRecord *record = lane->record;
    if ((has_rows_left(lane) && !check_source(worker, lane, error)) ||
        !store_set_phase(store, record->id, TABLE_INDEXING, error) ||
        !steps_run(worker, STAGE_TABLE, record->to, error) ||
        !lane_fly(lane, worker->run, 0, error) ||
        !store_set_phase(store, record->id, TABLE_DONE, error))
        return false;
    boundary("table-done");
    double seconds = run_clock() - lane->opened_at;
    if (seconds >= NOTABLE_SECONDS)
        run_log(worker->run, SEVERITY_NOTE, NULL, record->to, "done after %s",
                text_duration(seconds).text);
    return true;
}

bool copy_tables(Run *run, GError **error)
{
    static const Pass PASS = {wants_copy,  open_copy, cut_copy,  work_copy,
                              finish_copy, "copying", "indexing"};
    return crew_run(run, &PASS, NULL, error);
}

static bool wants_retry(G_GNUC_UNUSED Run *run, const TableRecord *record)
{
    return record->rejected > 0;
}

/* Rejects are written as they were read, whatever has become of the source since. */
static void recall_source(const Run *run, Lane *lane)
{
    const TableRecord *record = lane->record;
    lane->source = table_new(run->profile->source->database, record->from);
    FOR_EACH (const Column, stored, record->columns) {
        Column *column = column_new(stored->name, stored->type, stored->charset);
        column->generated = stored->generated;
        column->nullable = stored->nullable;
        g_ptr_array_add(lane->source->columns, column);
    }
    g_autoptr(GStrvBuilder) key = g_strv_builder_new();
    FOR_EACH (const Column, column, record->key)
        g_strv_builder_add(key, column->name);
    if (!lane->spec->key && record->key->len > 0)
        lane->spec->key = g_strv_builder_end(key);
}

static bool open_retry(Worker *worker, Lane *lane, void *all, GError **error)
{
    const TableRecord *record = lane->record;
    lane->own = g_memdup2(all, sizeof(bool));
    lane->free_own = g_free;
    recall_source(worker->run, lane);
    if (steps_change_rows(worker->run, record->to))
        run_log(worker->run, SEVERITY_WARNING, NULL, record->to,
                "its `after` statements have run, and do not run again for retried rows");
    return open_target(worker, lane, error) && load_pending(worker, lane, true, error) &&
           steps_lift_triggers(worker, record->to, error);
}

static bool cut_retry(Worker *worker, Lane *lane, Chunk **chunk, GError **error)
{
    const Run *run = worker->run;
    const bool *all = lane->own;
    return (*chunk = take_pending(lane)) || !*all ||
           store_add_retry(run->store, lane->record->id, run->newest_reject, chunk, error);
}

bool copy_rejects(Run *run, bool all, GError **error)
{
    static const Pass PASS = {wants_retry, open_retry, cut_retry, land_chunk,
                              NULL,        "retrying", "retrying"};
    bool begun = false;
    all = all && run->newest_reject > 0;
    return store_has_pending_retry(run->store, run->job, &begun, error) &&
           (!(all || begun) || crew_run(run, &PASS, &all, error));
}

static bool count_rows(Run *run, const TableRecord *record, const Table *table, GError **error)
{
    Connection *target = run->director.target;
    g_autoptr(TableSpec) spec = profile_table_spec(run->profile, record->to);
    gint64 count = 0;
    if (spec->write == WRITE_REPLACE || spec->write == WRITE_UPSERT ||
        steps_change_rows(run, record->to))
        return true;
    return target->ops->sink->count(target, table, &count, error) &&
           (count >= record->written ||
            fail(error, ERROR_FAILED,
                 "%s: this %s table has %s of the %s written, so a restart of the target has "
                 "lost some; resume with --redo %s",
                 record->to, table->engine, text_count(count).text,
                 text_amount(record->written, "row").text, record->to));
}

bool copy_check_counts(Run *run, GError **error)
{
    Connection *target = run->director.target;
    g_autoptr(GPtrArray) records = store_table_records(run->store, run->job, error);
    g_autoptr(GPtrArray) tables =
        records ? target->ops->catalog->tables(target, target->endpoint->database, error) : NULL;
    g_autoptr(GHashTable) fragile = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Table, table, tables)
        if (table->kind == TABLE_BASE && !table->transactional)
            g_hash_table_insert(fragile, table->name, table);
    FOR_EACH (const TableRecord, record, records) {
        const Table *table = g_hash_table_lookup(fragile, record->to);
        if (table && record->unsettled && !count_rows(run, record, table, error))
            return false;
    }
    return tables != NULL;
}
