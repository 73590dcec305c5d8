#include "engine/lane.h"

#include "base/list.h"
#include "engine/brake.h"

#include <math.h>
#include <string.h>

/*
 * A chunk should take long enough to hide its commit, and not so long that a break loses much or
 * that one worker is left alone at the end.
 */
static const double CHUNK_SECONDS = 1;
enum { CHUNK_BYTES = 64 << 20, FIRST_ROWS = 10000, FIRST_BYTES = 16 << 20 };
enum { GROWTH = 4, MOST_ROWS = 5000000 };

Lane *lane_new(const Run *run, TableRecord *record)
{
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){.record = record, .spec = profile_table_spec(run->profile, record->to)};
    pthread_mutex_init(&lane->lock, NULL);
    lane->told = g_hash_table_new(NULL, NULL);
    return lane;
}

void lane_free(Lane *lane)
{
    if (!lane)
        return;
    if (lane->own)
        lane->free_own(lane->own);
    chunk_free(lane->last);
    g_clear_pointer(&lane->pending, g_ptr_array_unref);
    g_clear_pointer(&lane->split, g_ptr_array_unref);
    for (guint i = 0; i < G_N_ELEMENTS(lane->shapers); i++)
        shaper_free(lane->shapers[i]);
    layout_free(lane->read);
    layout_free(lane->shaped);
    mapping_free(lane->mapping);
    shape_free(lane->shape);
    table_free(lane->source);
    table_free(lane->target);
    table_spec_free(lane->spec);
    pthread_mutex_destroy(&lane->lock);
    g_hash_table_unref(lane->told);
    g_free(lane);
}

/* Rows masked with two keys would look alike, and no longer join. */
static bool check_secrets(const Run *run, const Lane *lane, GError **error)
{
    const char *uid = run->record->uid;
    g_autoptr(GPtrArray) chains = shape_chains(lane->shape);
    FOR_EACH (const Chain, chain, chains)
        for (const char *const *name = chain_traits(chain)->secrets; *name; name++) {
            g_autofree char *digest = g_compute_hmac_for_string(
                G_CHECKSUM_SHA256, (const guchar *)uid, strlen(uid), g_getenv(*name), -1);
            bool same = false;
            if (!store_pin_secret(run->store, lane->record->id, *name, digest, &same, error))
                return false;
            if (!same)
                return fail(error, ERROR_FAILED,
                            "$%s is not the key with which the copy began; export that one, or "
                            "resume with --redo %s",
                            *name, lane->record->to);
        }
    return true;
}

static void read_take(Lane *lane, Layout *layout)
{
    layout_free(lane->read);
    lane->read = layout;
    lane->reading = reading_of(lane->source, layout);
    lane->reading.where = lane->spec->where;
}

bool lane_shape(const Worker *worker, Lane *lane, GError **error)
{
    g_autoptr(GError) cause = NULL;
    lane->shape = shape_new(lane->source, lane->spec, &cause);
    return lane->shape ? check_secrets(worker->run, lane, error)
                       : fail(error, ERROR_FAILED, "%s", cause->message);
}

bool lane_map(Lane *lane, GError **error)
{
    lane->mapping = mapping_new(lane->shape->table, lane->target, lane->shape->key, error);
    if (!lane->mapping)
        return false;
    lane->shaped = layout_new();
    for (guint i = 0; i < lane->mapping->written; i++)
        layout_add(lane->shaped, lane->mapping->from->pdata[i], false);
    read_take(lane, layout_to_read(lane->shape, lane->shaped));
    return true;
}

bool lane_keep_layout(Worker *worker, Lane *lane, GError **error)
{
    Layout *layout = layout_recall(lane->record->layout, lane->source);
    if (!layout)
        return fail(error, ERROR_FAILED, "its columns in the state file are damaged");
    read_take(lane, layout);
    g_autoptr(GError) cause = NULL;
    lane_shaper(lane, worker, &cause);
    return !cause ||
           fail(error, ERROR_FAILED,
                "%s, and is needed now; undo the change to the target or the profile, or resume "
                "with --redo %s",
                cause->message, lane->record->to);
}

Shaper *lane_shaper(Lane *lane, const Worker *worker, GError **error)
{
    Shaper **own = &lane->shapers[worker->slot];
    if (!*own)
        *own = shaper_new(lane->shape, lane->read, lane->shaped, SHAPER_WRITES, error);
    return *own;
}

void lane_split_take(Lane *lane, GPtrArray *split)
{
    g_clear_pointer(&lane->split, g_ptr_array_unref);
    lane->split = split;
    lane->reading.split = (const Column *const *)split->pdata;
    lane->reading.split_count = split->len;
    lane->null_keys = split->len > 0 && lane->reading.split[0]->nullable;
}

static bool order_alike(const Column *a, const Column *b)
{
    if (a->class != b->class)
        return false;
    return a->class == TYPE_INTEGER ||
           (strcmp(a->type, b->type) == 0 && g_strcmp0(a->collation, b->collation) == 0);
}

GPtrArray *lane_target_split(const Lane *lane)
{
    g_autoptr(GPtrArray) split = g_ptr_array_new();
    FOR_EACH (const Column, from, lane->split) {
        const Column *shaped = shape_unchanged(lane->shape, from);
        Column *to = shaped ? table_column(lane->target, shaped->name) : NULL;
        if (!to || !order_alike(from, to) || (split->len > 0 && to->nullable))
            return NULL;
        g_ptr_array_add(split, to);
    }
    return split->len ? g_steal_pointer(&split) : NULL;
}

static guint first_size(const Lane *lane, const Run *run)
{
    guint rows = FIRST_ROWS;
    gsize bytes = FIRST_BYTES;
    brake_fit(run->brake, CHUNK_SECONDS / run->worker_count, &rows, &bytes);
    gint64 row_bytes = lane->source->bytes / MAX(lane->source->rows, 1);
    return (guint)CLAMP((gint64)bytes / MAX(row_bytes, 1), 1, rows);
}

static guint next_size(Lane *lane, const Run *run)
{
    pthread_mutex_lock(&lane->lock);
    if (!lane->chunk_rows)
        lane->chunk_rows = lane->first_rows = first_size(lane, run);
    if (run->profile->chunk_rows)
        lane->chunk_rows = MIN(lane->chunk_rows, run->profile->chunk_rows);
    guint rows = lane->chunk_rows;
    pthread_mutex_unlock(&lane->lock);
    return rows;
}

void lane_pace(Lane *lane, gint64 rows, gint64 bytes, double seconds)
{
    double by_time = (double)rows * fmin(CHUNK_SECONDS / seconds, GROWTH);
    double by_bytes = (double)rows * CHUNK_BYTES / (double)MAX(bytes, 1);
    pthread_mutex_lock(&lane->lock);
    /* On a slow link the time is all round trips, which a smaller chunk would only multiply. */
    double size = fmin(fmax(by_time, lane->first_rows), by_bytes);
    /* A chunk much smaller than it was meant to be says little, unless its rows were large. */
    if (lane->chunk_rows && (rows * 2 >= lane->chunk_rows || bytes > CHUNK_BYTES))
        lane->chunk_rows = (guint)CLAMP(size, 1, MOST_ROWS);
    pthread_mutex_unlock(&lane->lock);
}

bool lane_cut(Worker *worker, Lane *lane, Chunk **chunk, GError **error)
{
    const Range *last = lane->last ? &lane->last->range : NULL;
    *chunk = NULL;
    if (last && last->kind != RANGE_NULLS && !last->upper)
        return true;
    if (lane->reading.split_count == 0) {
        *chunk = chunk_new(RANGE_ALL, NULL, NULL);
    } else if (!last && lane->null_keys) {
        *chunk = chunk_new(RANGE_NULLS, NULL, NULL);
    } else {
        GBytes *lower = last ? last->upper : NULL;
        g_autoptr(GBytes) upper = NULL;
        Connection *source = worker_source(worker, error);
        if (!source ||
            !source->ops->source->next_bound(source, &lane->reading, lower,
                                             next_size(lane, worker->run), &upper, error))
            return false;
        *chunk = chunk_new(RANGE_BETWEEN, lower, upper);
    }
    const Range *range = &(*chunk)->range;
    chunk_free(lane->last);
    lane->last = chunk_new(range->kind, range->lower, range->upper);
    return true;
}

bool lane_fly(Lane *lane, Run *run, gint64 rows, GError **error)
{
    pthread_mutex_lock(&lane->lock);
    lane->in_flight += rows;
    double now = run_clock(), seconds = lane->clocked_at ? now - lane->clocked_at : 0;
    lane->clocked_at = now;
    bool ok =
        store_set_table_progress(run->store, lane->record->id, lane->in_flight, seconds, error);
    pthread_mutex_unlock(&lane->lock);
    return ok;
}
