/* columns.h: lists of columns as the state file keeps them: enough to read their cells. */
#ifndef ROWBOAT_COLUMNS_H
#define ROWBOAT_COLUMNS_H

#include "schema/table.h"

GBytes *columns_pack(const Column *const *columns, guint count);

/* Column. NULL if the bytes are NULL or damaged. */
GPtrArray *columns_unpack_take(GBytes *packed);

#endif
