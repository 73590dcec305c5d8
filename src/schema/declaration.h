/* declaration.h: a column's type as an operator writes it, such as "CHAR(12) NOT NULL". */
#ifndef ROWBOAT_DECLARATION_H
#define ROWBOAT_DECLARATION_H

#include "schema/table.h"

/* Its tokens, with the type spelt as a server would print it. Refuses what is no one declaration.
 */
GPtrArray *declaration_scan(const char *text, GError **error);

/* The place after the type that starts at `at`, with its size and its sign. */
guint declaration_after_type(const GPtrArray *tokens, guint at);

/* Whether a clause that matches the pattern follows its first token. */
bool declaration_says(const GPtrArray *tokens, const char *pattern);

/*
 * The column that it declares. What it does not say is as in `before`, which may be NULL, or else
 * as in a table of that collation. Its own `collation` is set only where it is that of `before`.
 */
Column *declaration_column(const char *name, const char *text, const Column *before,
                           const char *collation, GError **error);

#endif
