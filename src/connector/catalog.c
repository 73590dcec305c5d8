#include "connector/catalog.h"

void database_free(Database *database)
{
    if (!database)
        return;
    g_free(database->name);
    g_free(database);
}
