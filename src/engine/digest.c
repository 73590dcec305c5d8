#include "engine/digest.h"

#include "base/list.h"
#include "schema/value.h"

#include <string.h>

enum { SHOWN_COLUMNS = 3, SHOWN_CHARACTERS = 60 };

/* Why the two columns cannot be expected to read alike, or NULL. */
static const char *reason_to_leave_out(const Column *from, const Column *to)
{
    if (to->generated == GENERATED_VIRTUAL)
        return "virtual";
    if (to->generated == GENERATED_PERIOD)
        return "set by the target";
    if (to->class == TYPE_JSON && from->class != TYPE_JSON)
        return "JSON that the target normalizes";
    return NULL;
}

static void add_pair(Comparison *comparison, guint pair, bool convert)
{
    Column *from = comparison->mapping->from->pdata[pair];
    Column *to = comparison->mapping->to->pdata[pair];
    bool as_utf8 = convert && value_charset(from) && value_charset(to) &&
                   strcmp(value_charset(from), value_charset(to)) != 0;
    g_ptr_array_add(comparison->columns[SIDE_SOURCE], from);
    g_ptr_array_add(comparison->columns[SIDE_TARGET], to);
    g_array_append_val(comparison->as_utf8, as_utf8);
}

static void add_key(Comparison *comparison)
{
    const Mapping *mapping = comparison->mapping;
    for (guint i = 0; i < mapping->key->len; i++) {
        guint pair = g_array_index(mapping->key, guint, i), place;
        if (!g_ptr_array_find(comparison->columns[SIDE_SOURCE], mapping->from->pdata[pair],
                              &place)) {
            g_array_set_size(comparison->key, 0);
            return;
        }
        g_array_append_val(comparison->key, place);
    }
    for (guint i = 0; i < mapping->key->len; i++)
        add_pair(comparison, g_array_index(mapping->key, guint, i), false);
}

static void leave_out(Comparison *comparison, const Column *column, const char *reason)
{
    GString *text = comparison->left_out;
    g_string_append_printf(text, "%s%s (%s)", text->len ? ", " : "", column->name, reason);
}

Comparison *comparison_new(const Mapping *mapping)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.mapping = mapping,
                               .columns = {g_ptr_array_new(), g_ptr_array_new()},
                               .as_utf8 = g_array_new(FALSE, FALSE, sizeof(bool)),
                               .key = g_array_new(FALSE, FALSE, sizeof(guint)),
                               .left_out = g_string_new(NULL)};
    for (guint i = 0; i < mapping->from->len; i++) {
        const char *reason = reason_to_leave_out(mapping->from->pdata[i], mapping->to->pdata[i]);
        if (reason)
            leave_out(comparison, mapping->to->pdata[i], reason);
        else
            add_pair(comparison, i, true);
        if (!reason && ((const Column *)mapping->from->pdata[i])->class == TYPE_JSON)
            leave_out(comparison, mapping->to->pdata[i], "what its JSON text does not show");
    }
    FOR_EACH (const Column, column, mapping->target->columns)
        if (!g_ptr_array_find(mapping->to, column, NULL))
            leave_out(comparison, column, "only on the target");
    comparison->count = comparison->as_utf8->len;
    add_key(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    for (Side side = 0; side < SIDES; side++)
        g_ptr_array_unref(comparison->columns[side]);
    g_array_unref(comparison->as_utf8);
    g_array_unref(comparison->key);
    g_string_free(comparison->left_out, TRUE);
    g_free(comparison);
}

Reading comparison_reading(const Comparison *comparison, Side side, bool with_key)
{
    const Mapping *mapping = comparison->mapping;
    return (Reading){.table = side == SIDE_SOURCE ? mapping->source : mapping->target,
                     .columns = (const Column *const *)comparison->columns[side]->pdata,
                     .count = with_key ? comparison->as_utf8->len : comparison->count,
                     .as_utf8 = (const bool *)comparison->as_utf8->data};
}

Digest *digest_new(const Comparison *comparison, Side side)
{
    Digest *digest = g_new(Digest, 1);
    *digest = (Digest){.comparison = comparison,
                       .side = side,
                       .form = g_string_new(NULL),
                       .key_form = g_string_new(NULL),
                       .starts = g_new(gsize, comparison->count + 1)};
    return digest;
}

void digest_free(Digest *digest)
{
    if (!digest)
        return;
    g_string_free(digest->form, TRUE);
    g_string_free(digest->key_form, TRUE);
    g_free(digest->starts);
    g_free(digest);
}

static Cell form_of(const Digest *digest, guint pair)
{
    return (Cell){digest->form->str + digest->starts[pair],
                  digest->starts[pair + 1] - digest->starts[pair], false};
}

void digest_take(Digest *digest, const Batch *batch, guint row)
{
    const Comparison *comparison = digest->comparison;
    const GPtrArray *own = comparison->columns[digest->side];
    const GPtrArray *other = comparison->columns[SIDES - 1 - digest->side];
    GString *form = g_string_truncate(digest->form, 0);
    for (guint i = 0; i < comparison->count; i++) {
        Cell cell = batch_cell(batch, row, i);
        digest->starts[i] = form->len;
        if (!cell.null)
            value_append_canonical(form, own->pdata[i], other->pdata[i], cell);
        /* The length keeps values from running together, and NULL apart from an empty one. */
        guint32 length = (guint32)(form->len - digest->starts[i]) + !cell.null;
        g_string_append_len(form, (const char *)&length, sizeof length);
    }
    digest->starts[comparison->count] = form->len;
    digest->key = digest->row = XXH3_128bits(form->str, form->len);
    if (comparison->key->len == 0)
        return;
    GString *key = g_string_truncate(digest->key_form, 0);
    for (guint i = 0; i < comparison->key->len; i++) {
        Cell part = form_of(digest, g_array_index(comparison->key, guint, i));
        g_string_append_len(key, part.data, (gssize)part.length);
    }
    digest->key = XXH3_128bits(key->str, key->len);
}

static char *show_key(const Digest *digest, const Batch *batch, guint row)
{
    const Comparison *comparison = digest->comparison;
    guint first = comparison->key->len ? comparison->count : 0;
    guint end = comparison->key->len ? batch->columns : MIN(SHOWN_COLUMNS, comparison->count);
    GString *out = g_string_new(NULL);
    for (guint i = first; i < end; i++) {
        const Column *column = comparison->columns[digest->side]->pdata[i];
        g_autofree char *value = value_show(column, batch_cell(batch, row, i), SHOWN_CHARACTERS);
        g_string_append_printf(out, "%s%s=%s", out->len ? ", " : "", column->name, value);
    }
    return g_string_free(out, FALSE);
}

bool digest_keep(const Digest *digest, const Batch *batch, guint row, Scratch *scratch,
                 gint64 table, GError **error)
{
    guint count = digest->comparison->count;
    guint32 *hashes = g_new(guint32, count);
    for (guint i = 0; i < count; i++) {
        Cell form = form_of(digest, i);
        hashes[i] = (guint32)XXH3_64bits(form.data, form.length);
    }
    GString *packed = g_string_new(NULL);
    for (guint i = count; i < batch->columns; i++)
        cell_pack(packed, batch_cell(batch, row, i));

    g_autoptr(GBytes) key_hash = g_bytes_new(&digest->key, sizeof digest->key);
    g_autoptr(GBytes) row_hash = g_bytes_new(&digest->row, sizeof digest->row);
    g_autoptr(GBytes) columns = g_bytes_new_take(hashes, count * sizeof *hashes);
    g_autoptr(GBytes) key = g_string_free_to_bytes(packed);
    g_autofree char *shown = show_key(digest, batch, row);
    return scratch_add(scratch, table,
                       &(ScratchRow){digest->side, key_hash, row_hash, columns, key, shown}, error);
}

char *comparison_changed_columns(const Comparison *comparison, const Mismatch *mismatch)
{
    const guint32 *source = g_bytes_get_data(mismatch->column_hashes[SIDE_SOURCE], NULL);
    const guint32 *target = g_bytes_get_data(mismatch->column_hashes[SIDE_TARGET], NULL);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < comparison->count; i++) {
        const Column *column = comparison->columns[SIDE_TARGET]->pdata[i];
        if (source[i] != target[i])
            g_string_append_printf(out, "%s%s", out->len ? ", " : "", column->name);
    }
    return g_string_free(out, FALSE);
}
