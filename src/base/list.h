/* list.h: typed loops over a GPtrArray. */
#ifndef ROWBOAT_LIST_H
#define ROWBOAT_LIST_H

#include <glib.h>

/*
 * FOR_EACH (const Column, column, table->columns) { ... }
 * One for statement, so break and continue work. The array holds no NULL and is not changed by the
 * body, other than at its end.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name */
#define FOR_EACH(Type, item, array)                                                                \
    for (Type *item = list_at((array), 0), *item##_index = NULL; item;                             \
         item##_index = GUINT_TO_POINTER(GPOINTER_TO_UINT(item##_index) + 1),                      \
              item = list_at((array), GPOINTER_TO_UINT(item##_index)))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The element at index, or NULL past the end. A NULL array is an empty one. */
static inline void *list_at(const GPtrArray *array, guint index)
{
    return array && index < array->len ? array->pdata[index] : NULL;
}

/* An empty array that owns its elements. */
#define list_new(free_element) g_ptr_array_new_with_free_func((GDestroyNotify)(free_element))

#endif
