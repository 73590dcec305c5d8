#include "store/columns.h"

#include "base/batch.h"
#include "base/list.h"

enum { NAME, TYPE, CHARSET, FIELDS };

GBytes *columns_pack(const Column *const *columns, guint count)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        cell_pack(out, cell_of(columns[i]->name));
        cell_pack(out, cell_of(columns[i]->type));
        cell_pack(out, cell_of(columns[i]->charset));
    }
    return g_string_free_to_bytes(out);
}

GPtrArray *columns_unpack_take(GBytes *packed)
{
    g_autoptr(GBytes) bytes = packed;
    g_autoptr(Batch) rows = batch_new(FIELDS);
    if (!bytes || !batch_unpack(rows, bytes))
        return NULL;
    g_autoptr(GPtrArray) columns = list_new(column_free);
    for (guint row = 0; row < rows->rows; row++) {
        g_autofree char *name = cell_dup(batch_cell(rows, row, NAME));
        g_autofree char *type = cell_dup(batch_cell(rows, row, TYPE));
        g_autofree char *charset = cell_dup(batch_cell(rows, row, CHARSET));
        if (!name || !type)
            return NULL;
        Column *column = column_new(name, type, charset);
        column->nullable = true;
        g_ptr_array_add(columns, column);
    }
    return g_steal_pointer(&columns);
}
