/* catalog.h: what a server has. Nothing here writes. */
#ifndef ROWBOAT_CATALOG_H
#define ROWBOAT_CATALOG_H

#include "connector/connector.h"
#include "schema/table.h"

typedef struct {
    char *name;
    gint64 tables, bytes; /* estimates; -1 when they were too slow to get */
} Database;

void database_free(Database *database);

struct CatalogOps {
    /* Database, by name, less the server's own. */
    GPtrArray *(*databases)(Connection *connection, GError **error);
    /* Table, by name, not described: views and sequences too, but no ledgers. */
    GPtrArray *(*tables)(Connection *connection, const char *database, GError **error);
    /* One table, described. A missing one is ERROR_FAILED. */
    Table *(*describe)(Connection *connection, const char *database, const char *name,
                       GError **error);
    bool (*has_rows)(Connection *connection, const Table *table, bool *has_rows, GError **error);
};

#endif
