#include "transform/layout.h"

#include "base/list.h"
#include "transform/shape.h"

Layout *layout_new(void)
{
    Layout *layout = g_new(Layout, 1);
    *layout = (Layout){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(bool))};
    return layout;
}

void layout_free(Layout *layout)
{
    if (!layout)
        return;
    g_ptr_array_unref(layout->columns);
    g_array_unref(layout->as_utf8);
    g_free(layout);
}

static bool needs_converting(const Column *column)
{
    return column->class == TYPE_TEXT && column->charset &&
           !g_str_has_prefix(column->charset, "utf8");
}

void layout_add(Layout *layout, const Column *column, bool as_utf8)
{
    as_utf8 = as_utf8 && needs_converting(column);
    g_ptr_array_add(layout->columns, (void *)column);
    g_array_append_val(layout->as_utf8, as_utf8);
}

bool layout_converts(const Layout *layout, guint place)
{
    return g_array_index(layout->as_utf8, bool, place);
}

int layout_find(const Layout *layout, const Column *column, bool as_utf8)
{
    as_utf8 = as_utf8 && needs_converting(column);
    for (guint i = 0; i < layout->columns->len; i++)
        if (layout->columns->pdata[i] == column && layout_converts(layout, i) == as_utf8)
            return (int)i;
    return -1;
}

static void want_for_chains(const Shape *shape, GHashTable *stored, GHashTable *converted)
{
    for (guint i = 0; i < shape->columns->len; i++) {
        const ShapeColumn *column = shape->columns->pdata[i];
        if (column->origin && shape_works_on(shape, i)) {
            g_hash_table_add(stored, (void *)column->origin);
            g_hash_table_add(converted, (void *)column->origin);
        }
    }
}

Layout *layout_to_read(const Shape *shape, const Layout *out)
{
    Layout *layout = layout_new();
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) converted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < out->columns->len; i++) {
        const Column *wanted = out->columns->pdata[i];
        if (shape->plain) {
            layout_add(layout, wanted, layout_converts(out, i));
            continue;
        }
        const ShapeColumn *column = shape_column(shape, wanted);
        g_hash_table_add(layout_converts(out, i) ? converted : stored,
                         (void *)(column ? column->origin : wanted));
    }
    want_for_chains(shape, stored, converted);
    FOR_EACH (const Column, column, shape->source->columns)
        if (g_hash_table_contains(stored, column))
            layout_add(layout, column, false);
    FOR_EACH (const Column, column, shape->source->columns)
        if (g_hash_table_contains(converted, column) && needs_converting(column))
            layout_add(layout, column, true);
    return layout;
}

Layout *layout_recall(const GPtrArray *columns, const Table *table)
{
    FOR_EACH (const Column, stored, columns)
        if (!table_column(table, stored->name))
            return NULL;
    Layout *layout = layout_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Column, stored, columns) {
        Column *column = table_column(table, stored->name);
        layout_add(layout, column, !g_hash_table_add(seen, column));
    }
    return layout;
}
