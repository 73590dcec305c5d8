/* When both URLs lead to one server, the job must not write what it reads. */
#include "plan/planner.h"

#include "base/list.h"
#include "schema/use.h"

static bool is_read_directly(Planner *planner, const PlannedTable *table)
{
    if (!planner->same_database || !table->target ||
        !g_hash_table_contains(planner->renames, table->target->name))
        return false;
    planner_remark(planner, SEVERITY_ERROR, "same", table->spec->to, "%s",
                   g_str_equal(table->target->name, table->source->name)
                       ? "the target is the source table itself, as both URLs lead to one database "
                         "of one server; name another target database, or give another `to`"
                       : "the job also reads this table, as both URLs lead to one database of one "
                         "server; give another `to`");
    return true;
}

/* Use: the names in a view of the source's database; NULL when its definition is hidden. */
static GPtrArray *uses_of_view(Planner *planner, const char *name)
{
    Object *view = object_new(STEP_VIEW, name, NULL);
    g_autoptr(GError) cause = NULL;
    planner->source.catalog->define(planner->source.connection, view, &cause);
    planner_objected(planner, &cause);
    g_autoptr(GPtrArray) tokens = view->sql ? tokens_scan(view->sql, LEXING_PLAIN, NULL) : NULL;
    object_free(view);
    return tokens ? uses_find(tokens, 0) : NULL;
}

static bool is_base_table(Planner *planner, const char *database, const char *name)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Table) table =
        planner->source.catalog->describe(planner->source.connection, database, name, &cause);
    planner_objected(planner, &cause);
    return table && table->kind != TABLE_VIEW;
}

/* Follows a view down. *unclear is set where a part of it cannot be seen into. */
static const PlannedTable *find_written_table(Planner *planner, char *view, bool *unclear)
{
    const Side *source = &planner->source;
    g_autoptr(GPtrArray) views = g_ptr_array_new();
    g_ptr_array_add(views, view);
    FOR_EACH (const char, name, views) {
        g_autoptr(GPtrArray) uses = uses_of_view(planner, name);
        *unclear |= !uses;
        FOR_EACH (const Use, use, uses) {
            const char *database = use->database ? use->database : source->database;
            if (use->kind != USE_TABLE)
                continue;
            if (side_is_database(&planner->target, database) && planner_table(planner, use->name))
                return planner_table(planner, use->name);
            const Table *inner = side_table(source, use->name);
            if (!side_is_database(source, database))
                *unclear |= !is_base_table(planner, database, use->name);
            else if (inner && inner->kind == TABLE_VIEW &&
                     !g_ptr_array_find(views, inner->name, NULL))
                g_ptr_array_add(views, inner->name);
        }
    }
    return NULL;
}

static bool empties_a_table(const Planner *planner)
{
    FOR_EACH (const PlannedTable, table, planner->plan->tables)
        if (table->target && planner_existing_rows(planner, table) >= EXISTING_TRUNCATE)
            return true;
    return false;
}

static bool reads_through_a_view(Planner *planner, const PlannedTable *table)
{
    if (!planner->same_server || table->source->kind != TABLE_VIEW)
        return false;
    bool unclear = false;
    const PlannedTable *written = find_written_table(planner, table->source->name, &unclear);
    if (written)
        planner_remark(planner, SEVERITY_ERROR, "same", written->spec->to,
                       "the job also reads this table, through the view %s, as both URLs lead to "
                       "one server; give another `to`",
                       table->source->name);
    else if (unclear && empties_a_table(planner))
        planner_remark(planner, SEVERITY_ERROR, "same", table->spec->from,
                       "both URLs lead to one server, and a table that the job empties may lie "
                       "under this view, which cannot be followed to its tables; empty the target "
                       "yourself, and take out existing_rows");
    return written != NULL;
}

bool check_overlap(Planner *planner, const PlannedTable *table)
{
    return is_read_directly(planner, table) || reads_through_a_view(planner, table);
}
