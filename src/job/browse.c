#include "job/browse.h"

#include "base/error.h"
#include "base/list.h"
#include "connector/ledger.h"

static bool try_log_in(const Endpoint *endpoint, GError **error)
{
    g_autoptr(Server) server = server_new(endpoint, error);
    g_autoptr(Connection) connection = server ? server_connect(server, ROLE_READ, error) : NULL;
    return connection != NULL;
}

bool browse_log_in(Endpoint *endpoint, AskPassword ask, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (endpoint_resolve(endpoint, &cause) && try_log_in(endpoint, &cause))
        return true;
    if (error_is(cause, ERROR_DENIED) && !endpoint->password && ask &&
        (endpoint->password = ask(endpoint))) {
        g_clear_error(&cause);
        if (try_log_in(endpoint, &cause))
            return true;
    }
    return fail(error, error_is(cause, ERROR_DENIED) ? ERROR_DENIED : ERROR_REFUSED, "%s",
                cause->message);
}

char *browse_summary(Server *server, GError **error)
{
    g_autoptr(Connection) connection = server_connect(server, ROLE_READ, error);
    if (!connection)
        return NULL;
    const ServerInfo *info = &connection->info;
    return g_strdup_printf("%s, as %s, %s%s", info->version, info->account,
                           info->cipher ? "TLS with " : "no TLS", info->cipher ? info->cipher : "");
}

GPtrArray *browse_databases(Server *server, GError **error)
{
    g_autoptr(Connection) connection = server_connect(server, ROLE_READ, error);
    return connection ? connection->ops->catalog->databases(connection, error) : NULL;
}

GPtrArray *browse_tables(Server *server, const char *database, GError **error)
{
    g_autoptr(Connection) connection = server_connect(server, ROLE_READ, error);
    return connection ? connection->ops->catalog->tables(connection, database, error) : NULL;
}

Table *browse_describe(Server *server, const char *database, const char *name, GError **error)
{
    g_autoptr(Connection) connection = server_connect(server, ROLE_READ, error);
    return connection ? connection->ops->catalog->describe(connection, database, name, error)
                      : NULL;
}

static bool find_claims(Plan *plan, Connection *target, const char *job, GError **error)
{
    g_autoptr(GHashTable) tables = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const PlannedTable, table, plan->tables)
        g_hash_table_add(tables, table->spec->to);
    g_autoptr(GPtrArray) claims = target->ops->ledger->claims(target, job, error);
    FOR_EACH (const Claim, claim, claims)
        if (g_hash_table_contains(tables, claim->table))
            plan_find(plan, SEVERITY_ERROR, "claimed", claim->table,
                      "%s has not finished writing this table; resume or cancel that job, or if "
                      "it is gone for good, remove its ledger %s",
                      claim->owner, claim->ledger);
    return claims != NULL;
}

Plan *browse_plan_again(const Profile *profile, Server *source, Server *target, const char *job,
                        GHashTable *priors, GError **error)
{
    g_autoptr(Connection) from = server_connect(source, ROLE_READ, error);
    g_autoptr(Connection) to = from ? server_connect(target, ROLE_READ, error) : NULL;
    g_autoptr(Plan) plan = to ? plan_build(profile, from, to, priors, error) : NULL;
    return plan && find_claims(plan, to, job, error) ? g_steal_pointer(&plan) : NULL;
}

Plan *browse_plan(const Profile *profile, Server *source, Server *target, GError **error)
{
    return browse_plan_again(profile, source, target, NULL, NULL, error);
}
