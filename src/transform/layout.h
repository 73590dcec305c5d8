/* layout.h: which columns the cells of a batch are. */
#ifndef ROWBOAT_LAYOUT_H
#define ROWBOAT_LAYOUT_H

#include "schema/table.h"

typedef struct Shape Shape; /* shape.h */

/*
 * Transformers work on UTF-8, and only the server knows all its character sets. So a column in
 * another one may be there twice: as it is stored and, further on, as the server converts it.
 */
typedef struct {
    GPtrArray *columns; /* const Column */
    GArray *as_utf8;    /* bool, for each */
} Layout;

Layout *layout_new(void);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

void layout_add(Layout *layout, const Column *column, bool as_utf8);
bool layout_converts(const Layout *layout, guint place);

/* The place of the column's stored form or, with as_utf8, of its UTF-8 one. -1 if there is none. */
int layout_find(const Layout *layout, const Column *column, bool as_utf8);

/* What to read of the source in order to give `out`, of columns of shape->table or of the source.
 */
Layout *layout_to_read(const Shape *shape, const Layout *out);

/* Another layout's columns (Column), found by name in the table. NULL if one is missing. */
Layout *layout_recall(const GPtrArray *columns, const Table *table);

#endif
