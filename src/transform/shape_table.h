/* shape_table.h: the two tables of a Shape. For shape.c alone. */
#ifndef ROWBOAT_SHAPE_TABLE_H
#define ROWBOAT_SHAPE_TABLE_H

#include "transform/shape.h"

/* Sets table and made, and each column's cells and made. Refuses a `type` that is none. */
bool shape_build_tables(Shape *shape, GError **error);

#endif
