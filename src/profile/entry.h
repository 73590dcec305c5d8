/*
 * entry.h: changing the columns and chains of an item of `tables`, as a document spells it.
 *
 * A column is named whatever its case, and NULL for a column means the table itself. What says
 * nothing is left out, so that undoing an edit leaves no trace.
 */
#ifndef ROWBOAT_ENTRY_H
#define ROWBOAT_ENTRY_H

#include "base/node.h"

/* The text of that key, or NULL. */
const char *entry_text(const Node *entry, const char *column, const char *key);
/* NULL or "" removes the key. */
void entry_set_text(Node *entry, const char *column, const char *key, const char *text);

/* A copy of the `transform`: a list, which may be empty. */
Node *entry_chain(const Node *entry, const char *column);
void entry_set_chain(Node *entry, const char *column, const Node *chain);

void entry_rename_column(Node *entry, const char *column, const char *name);
void entry_remove_column(Node *entry, const char *column);

/* Lists these columns, and refuses all that are not listed. NULL has those copied again. */
void entry_allow_only(Node *entry, const char *const *columns);

#endif
