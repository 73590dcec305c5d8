#include "schema/step.h"

const char *const STEP_NAMES[] = {
    [STEP_DATABASE] = "database",
    [STEP_SEQUENCE] = "sequence",
    [STEP_DROP] = "drop",
    [STEP_CREATE] = "create",
    [STEP_TRUNCATE] = "truncate",
    [STEP_BEFORE] = "before",
    [STEP_INDEX] = "index",
    [STEP_COUNTER] = "counter",
    [STEP_AFTER] = "after",
    [STEP_FUNCTION] = "function",
    [STEP_PROCEDURE] = "procedure",
    [STEP_PACKAGE] = "package",
    [STEP_PACKAGE_BODY] = "package body",
    [STEP_VIEW] = "view",
    [STEP_TRIGGER] = "trigger",
    [STEP_EVENT] = "event",
    NULL,
};

Step *step_new(StepKind kind, const char *table, const char *object, const char *sql)
{
    Step *step = g_new0(Step, 1);
    step->kind = kind;
    step->table = g_strdup(table);
    step->object = g_strdup(object);
    step->sql = g_strdup(sql);
    return step;
}

void step_free(Step *step)
{
    if (!step)
        return;
    g_free(step->table);
    g_free(step->object);
    g_free(step->setup);
    g_free(step->sql);
    g_free(step);
}

Stage step_stage(const Step *step)
{
    if (step->kind <= STEP_BEFORE)
        return STAGE_PREPARE;
    return step->kind <= STEP_AFTER && step->table ? STAGE_TABLE : STAGE_FINISH;
}

bool step_destroys(const Step *step)
{
    return step->kind == STEP_DROP || step->kind == STEP_TRUNCATE;
}
