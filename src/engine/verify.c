/*
 * Each range of both sides is summed, in buckets by key: sums of 128-bit row hashes, so that
 * order does not matter and a doubled row does. Where a bucket differs the range is read again, and
 * that bucket's rows are matched up on disk.
 */
#include "engine/verify.h"

#include "base/list.h"
#include "connector/catalog.h"
#include "engine/crew.h"
#include "engine/digest.h"
#include "engine/feed.h"

#include <string.h>

enum { BUCKETS = 256, MOST_ABSENT_KEYS = 100000 };

typedef struct {
    guint64 rows, low, high;
} Sum;

/* A lane's own. */
typedef struct {
    Audit *audit;
    Comparison *comparison; /* NULL when the table cannot be compared */
    GPtrArray *target_split;
    char *obstacle;      /* why it cannot */
    bool unsure;         /* which rows were dropped cannot be told */
    GHashTable *absent;  /* the keys of source rows that the target lacks, up to a limit */
    Verification result; /* its row counts are under the lane's lock */
} Check;

/* One range being compared. */
typedef struct {
    Lane *lane;
    Check *check;
    Sum sums[SIDES][BUCKETS];
    gint64 rows[SIDES], bytes;
    bool narrowing; /* this is the second read */
} Sweep;

Audit *audit_new(GError **error)
{
    Scratch *scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){scratch, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return audit;
}

void audit_free(Audit *audit)
{
    if (!audit)
        return;
    scratch_free(audit->scratch);
    g_hash_table_unref(audit->differing);
    g_free(audit);
}

bool audit_differs(const Audit *audit)
{
    return g_hash_table_size(audit->differing) > 0;
}

static void check_free(void *data)
{
    Check *check = data;
    comparison_free(check->comparison);
    g_clear_pointer(&check->target_split, g_ptr_array_unref);
    g_hash_table_unref(check->absent);
    g_free(check->obstacle);
    g_free(check);
}

bool verify_is_due(Run *run, const TableRecord *record)
{
    return !g_hash_table_contains(run->verified, record->to);
}

/* Ranges pay only where the target can seek to them too; otherwise each side is read once, whole.
 */
static void choose_ranges(Worker *worker, Lane *lane, Check *check)
{
    lane_split_take(lane, worker->source->ops->source->choose_split(worker->source, lane->source));
    g_autoptr(GPtrArray) indexed =
        worker->mirror->ops->source->choose_split(worker->mirror, lane->target);
    g_autoptr(GPtrArray) split = lane_target_split(lane);
    const Column *first = list_at(split, 0);
    if (first && first == list_at(indexed, 0)) {
        lane->null_keys |= first->nullable;
        check->target_split = g_steal_pointer(&split);
    } else {
        lane_split_take(lane, g_ptr_array_new());
    }
}

static bool open_check(Worker *worker, Lane *lane, void *audit, GError **error)
{
    Check *check = g_new(Check, 1);
    *check = (Check){.audit = audit,
                     .absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    lane->own = check;
    lane->free_own = check_free;
    if (!worker_source(worker, error) || !worker_mirror(worker, error))
        return false;
    g_autoptr(GError) cause = NULL;
    lane->source = catalog_describe(worker->source, lane->record->from, &cause);
    lane->target = lane->source ? catalog_describe(worker->mirror, lane->record->to, &cause) : NULL;
    /* Without its key, a transformer would show differences that are none. */
    if (lane->target && !lane_shape(worker, lane, error))
        return false;
    if (lane->target && lane_map(lane, &cause)) {
        check->comparison = comparison_new(lane->shape, lane->mapping);
        check->unsure = shape_drops_by_chance(lane->shape);
        choose_ranges(worker, lane, check);
        return true;
    }
    if (is_transient(cause))
        return fail_take(error, &cause);
    check->obstacle = g_strdup_printf("all its rows (%s)", cause->message);
    return true;
}

static bool cut_check(Worker *worker, Lane *lane, Chunk **chunk, GError **error)
{
    const Check *check = lane->own;
    return !check->comparison || lane_cut(worker, lane, chunk, error);
}

static bool bucket_differs(const Sweep *sweep, guint bucket)
{
    return memcmp(&sweep->sums[SIDE_SOURCE][bucket], &sweep->sums[SIDE_TARGET][bucket],
                  sizeof(Sum)) != 0;
}

static bool sweep_batch(Sweep *sweep, Digest *digest, const Batch *batch, const GArray *failures,
                        GError **error)
{
    for (guint row = 0, failure = 0; row < batch->rows; row++) {
        digest_take(digest, batch, row);
        if (failures && failure < failures->len &&
            g_array_index(failures, ShapeFailure, failure).row == row) {
            digest_spoil(digest);
            failure++;
        }
        guint bucket = (guint)(digest->key.low64 % BUCKETS);
        Sum *sum = &sweep->sums[digest->side][bucket];
        if (!sweep->narrowing)
            *sum =
                (Sum){sum->rows + 1, sum->low + digest->row.low64, sum->high + digest->row.high64};
        else if (bucket_differs(sweep, bucket) &&
                 !digest_keep(digest, batch, row, sweep->check->audit->scratch,
                              sweep->lane->record->id, error))
            return false;
    }
    if (!sweep->narrowing) {
        sweep->rows[digest->side] += batch->rows;
        sweep->bytes += (gint64)batch->bytes->len;
    }
    return true;
}

/* One side of a range while it is being read. */
typedef struct {
    Layout *read, *taken;
    Reading reading;
    Shaper *shaper; /* the source's */
    Digest *digest;
    Feed *feed;
} Flank;

static bool flank_open(Flank *flank, Worker *worker, const Sweep *sweep, Side side,
                       const Range *range, GError **error)
{
    const Lane *lane = sweep->lane;
    bool is_source = side == SIDE_SOURCE;
    flank->digest = digest_new(sweep->check->comparison, side);
    flank->taken = comparison_layout(sweep->check->comparison, side, sweep->narrowing);
    if (is_source) {
        flank->read = layout_to_read(lane->shape, flank->taken);
        flank->shaper = shaper_new(lane->shape, flank->read, flank->taken, SHAPER_CHECKS, error);
        if (!flank->shaper)
            return false;
    }
    const GPtrArray *split = is_source ? lane->split : sweep->check->target_split;
    flank->reading =
        is_source ? reading_of(lane->source, flank->read) : reading_of(lane->target, flank->taken);
    flank->reading.split = split ? (const Column *const *)split->pdata : NULL;
    flank->reading.split_count = split ? split->len : 0;
    flank->reading.where = is_source ? lane->spec->where : NULL;
    flank->feed = feed_new(worker, side, &flank->reading, range, error);
    return flank->feed != NULL;
}

static void flank_close(Flank *flank)
{
    feed_free(flank->feed);
    digest_free(flank->digest);
    shaper_free(flank->shaper);
    layout_free(flank->read);
    layout_free(flank->taken);
}

/* The sides take turns, so that both servers are at work at once. */
static bool sweep_range(Worker *worker, Sweep *sweep, const Range *range, GError **error)
{
    Flank flanks[SIDES] = {0};
    bool ok = true;
    for (Side side = 0; ok && side < SIDES; side++)
        ok = flank_open(&flanks[side], worker, sweep, side, range, error);
    for (bool more = true; ok && more;) {
        more = false;
        for (Flank *flank = flanks; ok && flank < flanks + SIDES; flank++) {
            const Batch *batch;
            ok = feed_next(flank->feed, &batch, error);
            const Shaped *shaped = batch && flank->shaper ? shaper_run(flank->shaper, batch) : NULL;
            ok = ok && (!batch || sweep_batch(sweep, flank->digest, shaped ? shaped->batch : batch,
                                              shaped ? shaped->failures : NULL, error));
            more |= batch != NULL;
        }
    }
    for (Side side = 0; side < SIDES; side++)
        flank_close(&flanks[side]);
    return ok;
}

static bool work_check(Worker *worker, Lane *lane, const Chunk *chunk, GError **error)
{
    Sweep sweep = {.lane = lane, .check = lane->own};
    double began = run_clock();
    if (!sweep_range(worker, &sweep, &chunk->range, error))
        return false;
    lane_pace(lane, sweep.rows[SIDE_SOURCE], sweep.bytes / SIDES, run_clock() - began);
    pthread_mutex_lock(&lane->lock);
    sweep.check->result.source_rows += sweep.rows[SIDE_SOURCE];
    sweep.check->result.target_rows += sweep.rows[SIDE_TARGET];
    pthread_mutex_unlock(&lane->lock);
    sweep.narrowing = memcmp(sweep.sums[SIDE_SOURCE], sweep.sums[SIDE_TARGET],
                             sizeof sweep.sums[SIDE_SOURCE]) != 0;
    return !sweep.narrowing || sweep_range(worker, &sweep, &chunk->range, error);
}

static void tally(const Lane *lane, Check *check, const Mismatch *mismatch, GPtrArray *differences)
{
    gint64 changed = MIN(mismatch->unmatched[SIDE_SOURCE], mismatch->unmatched[SIDE_TARGET]);
    gint64 missing = mismatch->unmatched[SIDE_SOURCE] - changed;
    gint64 extra = mismatch->unmatched[SIDE_TARGET] - changed;
    /* In a table that is not the job's alone, other rows are expected; a doubled key is not. */
    if (!lane->record->owned && !(check->comparison->key->len && mismatch->key[SIDE_SOURCE]))
        extra = 0;
    if (check->unsure)
        missing = 0;
    if (changed + missing > 0 && g_hash_table_size(check->absent) < MOST_ABSENT_KEYS)
        g_hash_table_add(check->absent, g_strdup(mismatch->shown));
    check->result.changed += changed;
    check->result.missing += missing;
    check->result.extra += extra;
    if (changed + missing + extra == 0 || differences->len == DIFFERENCES_KEPT)
        return;
    Difference *difference = g_new(Difference, 1);
    *difference = (Difference){
        .kind = changed   ? DIFFERENCE_CHANGED
                : missing ? DIFFERENCE_MISSING
                          : DIFFERENCE_EXTRA,
        .key = g_strdup(mismatch->shown),
        .columns = changed ? comparison_changed_columns(check->comparison, mismatch) : NULL};
    g_ptr_array_add(differences, difference);
}

static bool match_rows(const Lane *lane, Check *check, GPtrArray *differences, GError **error)
{
    Scratch *scratch = check->audit->scratch;
    if (!scratch_match(scratch, lane->record->id, error))
        return false;
    for (gint64 after = 0;;) {
        g_autoptr(GPtrArray) mismatches =
            scratch_mismatches(scratch, lane->record->id, after, error);
        if (!mismatches || mismatches->len == 0)
            return mismatches != NULL;
        FOR_EACH (const Mismatch, mismatch, mismatches) {
            tally(lane, check, mismatch, differences);
            after = mismatch->id;
        }
    }
}

static char *describe_unchecked(const Lane *lane, const Check *check)
{
    if (check->obstacle || !check->comparison)
        return g_strdup(check->obstacle);
    GString *text = g_string_new(check->comparison->left_out->str);
    if (!lane->record->owned)
        g_string_append_printf(text, "%srows that only the target has (it was not empty before)",
                               text->len ? ", " : "");
    if (check->unsure)
        g_string_append_printf(text,
                               "%srows that only the source has (chance may have dropped them)",
                               text->len ? ", " : "");
    return g_string_free(text, text->len == 0);
}

static bool finish_check(Worker *worker, Lane *lane, GError **error)
{
    Run *run = worker->run;
    Check *check = lane->own;
    Verification *result = &check->result;
    g_autoptr(GPtrArray) differences = list_new(difference_free);
    if (check->comparison && !match_rows(lane, check, differences, error))
        return false;
    g_autofree char *unchecked = describe_unchecked(lane, check);
    result->unchecked = unchecked;
    result->at = g_get_real_time() / G_USEC_PER_SEC;
    result->verdict = !lane->source                         ? VERDICT_UNCHECKED
                      : differences->len || check->obstacle ? VERDICT_DIFFERENT
                                                            : VERDICT_EQUAL;
    pthread_mutex_lock(&run->lock);
    const gint64 *repaired = g_hash_table_lookup(check->audit->differing, lane->record->to);
    result->repaired = repaired ? *repaired : 0;
    if (differences->len)
        g_hash_table_replace(check->audit->differing, g_strdup(lane->record->to),
                             g_new0(gint64, 1));
    run->advances +=
        g_hash_table_add(run->verified, g_strdup(lane->record->to)) && !(run->goals & GOAL_REPAIR);
    pthread_mutex_unlock(&run->lock);

    /* A reject whose row the repair has written must not be written again by a retry. */
    guint absent = g_hash_table_size(check->absent);
    bool rejects_arrived =
        result->repaired && check->comparison && lane->record->rejected &&
        (check->comparison->labels_as_rejects ? absent < MOST_ABSENT_KEYS : absent == 0);
    return (!rejects_arrived ||
            store_dismiss_rejects(run->store, lane->record->id, check->absent, error)) &&
           store_set_verification(run->store, lane->record->id, result, differences, error);
}

bool verify_tables(Run *run, Audit *audit, GError **error)
{
    static const Pass PASS = {verify_is_due, open_check,  cut_check,  work_check,
                              finish_check,  "verifying", "verifying"};
    return crew_run(run, &PASS, audit, error);
}
