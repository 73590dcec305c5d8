#include "plan/plan.h"

#include "base/list.h"

const char *const SEVERITY_NAMES[] = {"note", "warning", "error", NULL};

void finding_free(Finding *finding)
{
    if (!finding)
        return;
    g_free(finding->cause);
    g_free(finding->table);
    g_free(finding->text);
    g_free(finding);
}

char *finding_line(const Finding *finding)
{
    return finding->table ? g_strconcat(finding->table, ": ", finding->text, NULL)
                          : g_strdup(finding->text);
}

void plan_find(Plan *plan, Severity severity, const char *cause, const char *table,
               const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Finding *finding = g_new(Finding, 1);
    *finding =
        (Finding){severity, g_strdup(cause), g_strdup(table), g_strdup_vprintf(format, args)};
    va_end(args);

    guint place = plan->findings->len;
    while (place > 0 && ((Finding *)plan->findings->pdata[place - 1])->severity < severity)
        place--;
    g_ptr_array_insert(plan->findings, (int)place, finding);
}

bool plan_refused(const Plan *plan)
{
    const Finding *gravest = list_at(plan->findings, 0);
    return gravest && gravest->severity == SEVERITY_ERROR;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    g_free(plan->source_version);
    g_free(plan->target_version);
    g_ptr_array_unref(plan->tables);
    g_ptr_array_unref(plan->steps);
    g_ptr_array_unref(plan->findings);
    g_free(plan);
}
