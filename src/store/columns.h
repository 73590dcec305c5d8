/* columns.h: lists of columns as the state file keeps them: packed names, types and charsets. */
#ifndef ROWBOAT_COLUMNS_H
#define ROWBOAT_COLUMNS_H

#include "schema/table.h"

GBytes *columns_pack(const Column *const *columns, guint count);

/* Column, each nullable. NULL if the bytes are NULL or damaged. */
GPtrArray *columns_unpack_take(GBytes *packed);

#endif
