/*
 * A repair does only what the copy itself might have done. It deletes rows only from a table that
 * the job found empty, and overwrites others' rows only under write: replace or upsert.
 */
#include "engine/repair.h"

#include "base/list.h"
#include "base/text.h"
#include "engine/crew.h"
#include "engine/digest.h"
#include "engine/feed.h"
#include "engine/steps.h"

/* A lane's own. */
typedef struct {
    Audit *audit;
    gint64 *repaired;
    GPtrArray *key[SIDES]; /* const Column; empty when nothing identifies a row */
    bool unique;           /* the target keeps that key unique */
    bool overwrites;
    gint64 refused;
    char *first_refusal;
} Repair;

static void repair_free(void *data)
{
    Repair *repair = data;
    for (Side side = 0; side < SIDES; side++)
        g_ptr_array_unref(repair->key[side]);
    g_free(repair->first_refusal);
    g_free(repair);
}

static bool open_repair(Worker *worker, Lane *lane, void *data, GError **error)
{
    const TableRecord *record = lane->record;
    lane->source = lane_describe(worker_source(worker, error), record->from, error);
    if (!lane->source)
        return false;
    lane->target = lane_describe(worker_target(worker, error), record->to, error);
    if (!lane->target || !lane_map(lane, error))
        return false;
    Audit *audit = data;
    g_autoptr(Comparison) comparison = comparison_new(lane->mapping);
    Repair *repair = g_new(Repair, 1);
    *repair = (Repair){.audit = audit,
                       .repaired = g_hash_table_lookup(audit->differing, record->to),
                       .key = {g_ptr_array_new(), g_ptr_array_new()},
                       .unique = comparison->key->len && mapping_key_is_unique(lane->mapping)};
    repair->overwrites = repair->unique && (record->owned || lane->spec->write == WRITE_REPLACE ||
                                            lane->spec->write == WRITE_UPSERT);
    for (Side side = 0; side < SIDES; side++)
        for (guint i = comparison->count; i < comparison->columns[side]->len; i++)
            g_ptr_array_add(repair->key[side], comparison->columns[side]->pdata[i]);
    lane->own = repair;
    lane->free_own = repair_free;
    return steps_lift_triggers(worker, record->to, error);
}

static Reading by_key(const Lane *lane, Side side)
{
    const Repair *repair = lane->own;
    Reading reading = side == SIDE_SOURCE ? lane->reading : (Reading){.table = lane->target};
    reading.split = (const Column *const *)repair->key[side]->pdata;
    reading.split_count = repair->key[side]->len;
    return reading;
}

static bool write_batch(Connection *target, Writer *writer, const Lane *lane, const Batch *batch,
                        GError **error)
{
    Repair *repair = lane->own;
    g_autoptr(GPtrArray) rejects = list_new(reject_free);
    if (!target->ops->sink->write(writer, batch, &(Written){.rejects = rejects}, error))
        return false;
    const Reject *first = list_at(rejects, 0);
    if (first && !repair->first_refusal) {
        g_autofree char *key = mapping_show_key(lane->mapping, batch, first->row);
        repair->first_refusal = g_strdup_printf("%s: %s", key, first->reason);
    }
    repair->refused += rejects->len;
    return true;
}

/* Deletes the range from the target, or writes it from the source. */
static bool mend_range(Worker *worker, const Lane *lane, Side side, const Range *range,
                       GError **error)
{
    const Repair *repair = lane->own;
    Connection *target = worker->target;
    Reading reading = by_key(lane, side);
    gint64 removed = 0;
    if (side == SIDE_TARGET)
        return target->ops->sink->remove(target, &reading, range, &removed, error);

    g_autoptr(Feed) feed = feed_new(worker, SIDE_SOURCE, &reading, range, error);
    Writer *writer = target->ops->sink->writer_new(
        target, lane->mapping, repair->overwrites ? WRITE_UPSERT : WRITE_INSERT);
    const Batch *batch = NULL;
    bool ok = feed != NULL;
    while (ok && (ok = feed_next(feed, &batch, error)) && batch)
        ok = write_batch(target, writer, lane, batch, error);
    target->ops->sink->writer_free(writer);
    return ok;
}

/* Whether the rows under the key are to be deleted (SIDE_TARGET), or written (SIDE_SOURCE). */
static bool concerns(const Lane *lane, const Mismatch *mismatch, Side side)
{
    const Repair *repair = lane->own;
    bool owned = lane->record->owned;
    if (!mismatch->key[side])
        return false;
    if (side == SIDE_TARGET)
        return owned && !(repair->unique && mismatch->key[SIDE_SOURCE]);
    return owned || repair->overwrites || !mismatch->key[SIDE_TARGET];
}

static bool mend_keys(Worker *worker, const Lane *lane, Side side, GError **error)
{
    Repair *repair = lane->own;
    for (gint64 after = 0;;) {
        g_autoptr(GPtrArray) mismatches =
            scratch_mismatches(repair->audit->scratch, lane->record->id, after, error);
        if (!mismatches || mismatches->len == 0)
            return mismatches != NULL;
        GString *packed = g_string_new(NULL);
        FOR_EACH (const Mismatch, mismatch, mismatches) {
            after = mismatch->id;
            if (!concerns(lane, mismatch, side))
                continue;
            g_string_append_len(packed, g_bytes_get_data(mismatch->key[side], NULL),
                                (gssize)g_bytes_get_size(mismatch->key[side]));
            if (side == SIDE_SOURCE || !mismatch->key[SIDE_SOURCE])
                *repair->repaired +=
                    MAX(mismatch->unmatched[SIDE_SOURCE], mismatch->unmatched[SIDE_TARGET]);
        }
        g_autoptr(GBytes) keys = g_string_free_to_bytes(packed);
        if (g_bytes_get_size(keys) > 0 && repair->key[side]->len > 0 &&
            !mend_range(worker, lane, side, &(Range){RANGE_KEYS, keys, NULL}, error))
            return false;
    }
}

/* With no key, the mismatches are only counted, and the whole table is written again. */
static bool mend_side(Worker *worker, const Lane *lane, Side side, GError **error)
{
    const Repair *repair = lane->own;
    return mend_keys(worker, lane, side, error) &&
           (repair->key[side]->len > 0 ||
            mend_range(worker, lane, side, &(Range){.kind = RANGE_ALL}, error));
}

static bool work_repair(Worker *worker, Lane *lane, G_GNUC_UNUSED const Chunk *chunk,
                        GError **error)
{
    Repair *repair = lane->own;
    const char *name = lane->record->to;
    if (!lane->record->owned && repair->key[SIDE_SOURCE]->len == 0) {
        run_log(worker->run, SEVERITY_WARNING, NULL, name,
                "not repaired: it has no key, and rows that are not the job's; name a `key` in the "
                "profile and resume with --reload");
        return true;
    }
    /* All deletions come first, since a row that goes may hold a unique value of one that comes. */
    Connection *target = worker_target(worker, error);
    if (!target || !target->ops->sink->begin(target, error) ||
        !mend_side(worker, lane, SIDE_TARGET, error) ||
        !mend_side(worker, lane, SIDE_SOURCE, error) || !run_commit(target, error))
        return false;
    *repair->repaired = MAX(*repair->repaired - repair->refused, 0);
    if (repair->refused)
        run_log(worker->run, SEVERITY_WARNING, NULL, name,
                "the target refuses %s of the repair, such as %s",
                text_amount(repair->refused, "row").text, repair->first_refusal);
    return true;
}

bool repair_tables(Run *run, Audit *audit, GError **error)
{
    static const Pass PASS = {verify_is_due, open_repair, lane_cut,   work_repair,
                              NULL,          "repairing", "repairing"};
    GHashTableIter differing;
    g_hash_table_iter_init(&differing, audit->differing);
    for (void *name; g_hash_table_iter_next(&differing, &name, NULL);)
        g_hash_table_remove(run->verified, name);
    return crew_run(run, &PASS, audit, error);
}
