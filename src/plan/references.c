/* Foreign keys are not checked during a copy, so the plan says where one may be left broken. */
#include "plan/planner.h"

#include "base/list.h"

static bool can_be_referred_to_alike(const Column *a, const Column *b)
{
    if (!a || !b || a->class != b->class)
        return false;
    if (a->class == TYPE_INTEGER)
        return a->length == b->length && a->is_unsigned == b->is_unsigned;
    return g_strcmp0(a->charset, b->charset) == 0;
}

static void check_target_child(Planner *planner, const Constraint *key, const PlannedTable *parent)
{
    const char *name = parent->spec->to, *column = key->parent_column;
    if (parent->creates && !parent->spec->create_sql && !planner_drops(planner, key->table) &&
        !can_be_referred_to_alike(table_column(parent->source, column),
                                  table_column(parent->target, column)))
        planner_remark(planner, SEVERITY_ERROR, "reference", name,
                       "the target's table %s refers to column %s, which would not be made again "
                       "as it is; recreate that table too, or drop its foreign key %s",
                       key->table, column, key->name);
    else if (parent->has_rows && parent->owned && !planner_table(planner, key->table))
        planner_remark(planner, SEVERITY_WARNING, "reference", name,
                       "the target's table %s refers to rows that will be removed, and is left "
                       "as it is; copy it too, or look for orphans afterwards",
                       key->table);
}

static const PlannedTable *planned_from(const Planner *planner, const char *source_name)
{
    const char *name = g_hash_table_lookup(planner->renames, source_name);
    return name ? planner_table(planner, name) : NULL;
}

static void check_source_key(Planner *planner, const Constraint *key)
{
    const PlannedTable *child = planned_from(planner, key->table);
    const PlannedTable *parent = planned_from(planner, key->parent);
    if (child && parent && parent->spec->where)
        planner_remark(planner, SEVERITY_WARNING, "reference", child->spec->to,
                       "it refers to %s, of which `where` copies only some rows, so it may get "
                       "orphans; give it a `where` to match, or look for them afterwards",
                       parent->spec->to);
    else if (child && !parent && side_table(&planner->target, key->parent))
        planner_remark(planner, SEVERITY_WARNING, "reference", child->spec->to,
                       "it refers to %s, which the job does not copy, and foreign keys are not "
                       "checked; copy that too, or look for orphans afterwards",
                       key->parent);
}

void check_references(Planner *planner)
{
    FOR_EACH (const Constraint, key, planner->target.survey->constraints) {
        const PlannedTable *parent = key->parent ? planner_table(planner, key->parent) : NULL;
        if (parent && parent->target && planner_prior(planner, parent->spec->to) != PRIOR_KEEP)
            check_target_child(planner, key, parent);
    }
    FOR_EACH (const Constraint, key, planner->source.survey->constraints)
        if (key->parent)
            check_source_key(planner, key);
}
