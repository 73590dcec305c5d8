#include "engine/recall.h"

#include "base/list.h"
#include "schema/value.h"

/* MySQL scans the table for a condition with very many terms. */
enum { KEYS_AT_ONCE = 500 };

typedef struct {
    const Mapping *mapping;
    Shaper *shaper;
    const Batch *shaped;
    GArray *issued;   /* guint: the pairs whose values are kept */
    Layout *layout;   /* of the target: the key, then those */
    GPtrArray *split; /* const Column: the key, as the shaped rows have it */
} Recall;

static guint key_pair(const Recall *recall, guint part)
{
    return g_array_index(recall->mapping->key, guint, part);
}

/* The key of a shaped row, or of one that was found, in a form that is the same for both. */
static GBytes *key_form(const Recall *recall, const Batch *batch, guint row)
{
    bool found = batch != recall->shaped;
    GString *form = g_string_new(NULL);
    for (guint part = 0; part < recall->split->len; part++) {
        guint pair = key_pair(recall, part);
        const Column *from = recall->mapping->from->pdata[pair];
        const Column *to = recall->mapping->to->pdata[pair], *own = found ? to : from;
        Cell cell = batch_cell(batch, row, found ? part : pair);
        g_autoptr(GString) text = own->class == TYPE_TEXT ? value_text(own, cell) : NULL;
        if (!cell.null)
            value_append_canonical(form, own, found ? from : to,
                                   text ? (Cell){text->str, text->len, false} : cell);
        g_string_append_len(form, cell.null ? "\0N" : "\0V", 2);
    }
    return g_string_free_to_bytes(form);
}

static void keep_found(const Recall *recall, const Batch *found, guint first, guint end)
{
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint row = 0; row < found->rows; row++)
        g_hash_table_insert(places, key_form(recall, found, row), GUINT_TO_POINTER(row + 1));
    for (guint row = first; found->rows > 0 && row < end; row++) {
        g_autoptr(GBytes) key = key_form(recall, recall->shaped, row);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        for (guint i = 0; place && i < recall->issued->len; i++) {
            Cell value = batch_cell(found, place - 1, recall->split->len + i);
            if (!value.null)
                shaper_keep(recall->shaper, row, g_array_index(recall->issued, guint, i), value);
        }
    }
}

static bool look_up(const Recall *recall, Connection *target, guint first, guint end,
                    GError **error)
{
    GString *packed = g_string_new(NULL);
    for (guint row = first; row < end; row++)
        for (guint part = 0; part < recall->split->len; part++)
            cell_pack(packed, batch_cell(recall->shaped, row, key_pair(recall, part)));
    g_autoptr(GBytes) keys = g_string_free_to_bytes(packed);
    Reading reading = reading_of(recall->mapping->target, recall->layout);
    reading.split = (const Column *const *)recall->split->pdata;
    reading.split_count = recall->split->len;
    g_autoptr(Batch) found = batch_new(reading.count);
    const SourceOps *source = target->ops->source;
    bool ended = false;
    if (!source->start(target, &reading, &(Range){RANGE_KEYS, keys, NULL}, error) ||
        !source->next(target, &reading, found, G_MAXUINT, G_MAXSIZE, &ended, error))
        return false;
    keep_found(recall, found, first, end);
    return true;
}

bool recall_issued(Connection *target, const Lane *lane, Shaper *shaper, const Batch *shaped,
                   GError **error)
{
    const Mapping *mapping = lane->mapping;
    g_autoptr(GArray) issued = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; !lane->shape->plain && i < mapping->written; i++)
        if (shape_column(lane->shape, mapping->from->pdata[i])->issues)
            g_array_append_val(issued, i);
    if (issued->len == 0 || !mapping_key_is_unique(mapping))
        return true;
    g_autoptr(Layout) layout = layout_new();
    g_autoptr(GPtrArray) split = g_ptr_array_new();
    Recall recall = {mapping, shaper, shaped, issued, layout, split};
    for (guint part = 0; part < mapping->key->len; part++) {
        guint pair = key_pair(&recall, part);
        if (pair >= mapping->written ||
            !shape_column(lane->shape, mapping->from->pdata[pair])->repeatable)
            return true; /* no row can be found again */
        layout_add(layout, mapping->to->pdata[pair], false);
        g_ptr_array_add(split, mapping->from->pdata[pair]);
    }
    for (guint i = 0; i < issued->len; i++)
        layout_add(layout, mapping->to->pdata[g_array_index(issued, guint, i)], true);
    for (guint first = 0; first < shaped->rows; first += KEYS_AT_ONCE)
        if (!look_up(&recall, target, first, MIN(first + KEYS_AT_ONCE, shaped->rows), error))
            return false;
    return true;
}
