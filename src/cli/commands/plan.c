#include "base/list.h"
#include "cli/drive.h"
#include "cli/output.h"
#include "job/summary.h"

static void print_heading(const Profile *profile, const Plan *plan)
{
    gint64 rows = 0, bytes = 0;
    FOR_EACH (const PlannedTable, table, plan->tables) {
        rows += MAX(table->source->rows, 0);
        bytes += MAX(table->source->bytes, 0);
    }
    g_autofree char *source = endpoint_url(profile->source);
    g_autofree char *target = endpoint_url(profile->target);
    print("-- Source: %s (%s)", source, plan->source_version);
    print("-- Target: %s (%s)", target, plan->target_version);
    print("-- %s, about %s and %s; %s; error limit: %s",
          text_amount(plan->tables->len, "table").text, text_amount(rows, "row").text,
          text_bytes(bytes).text, text_amount(profile->workers, "worker").text,
          summary_limit(profile->error_limit).text);
    if (profile->target->ledger)
        print("-- The job notes what has landed in the target's table %s.",
              profile->target->ledger);
    else
        print("-- Until it ends, the job keeps a table of its own on the target: _rowboat_*.");
}

static void print_session(const Endpoint *endpoint)
{
    if (*endpoint->session)
        print_gap();
    for (char **sql = endpoint->session; *sql; sql++)
        print("-- On each %s connection: %s", endpoint->side, *sql);
}

static void print_copies(const Plan *plan)
{
    if (plan->tables->len > 0)
        print_gap();
    FOR_EACH (const PlannedTable, table, plan->tables) {
        const TableSpec *spec = table->spec;
        g_autofree char *name = summary_table(spec->from, spec->to);
        print("-- Copy %s (about %s, %s)%s%s", name,
              text_amount(MAX(table->source->rows, 0), "row").text, WRITE_MODE_NAMES[spec->write],
              spec->where ? " where " : "", spec->where ? spec->where : "");
    }
}

static void print_steps(const Plan *plan, bool before_rows)
{
    FOR_EACH (const Step, step, plan->steps) {
        if ((step_stage(step) == STAGE_PREPARE) != before_rows)
            continue;
        g_autofree char *sql = summary_step(step);
        print_gap();
        print_text(sql);
    }
}

static bool run(Call *call, GError **error)
{
    g_autoptr(Profile) profile = profile_load(call->operands->pdata[0], call->vars, error);
    g_autoptr(Plan) plan = profile ? drive_plan(profile, error) : NULL;
    if (!plan)
        return false;
    if (call_has(call, FLAG_JSON)) {
        print_json_take(json_of_plan(profile, plan));
    } else {
        print_heading(profile, plan);
        print_session(profile->source);
        print_session(profile->target);
        print_steps(plan, true);
        print_copies(plan);
        print_steps(plan, false);
    }
    drive_findings(call, plan);
    return true;
}

const Command COMMAND_PLAN = {
    .name = "plan",
    .operands = "PROFILE",
    .least = 1,
    .most = 1,
    .summary = "print the findings and statements; write nothing",
    .about = "Looks at both servers and prints every statement that `run` would run, then\n"
             "the findings on standard error. Writes nothing. Exits 2 if a finding is an\n"
             "error, which `run` would refuse too.\n",
    .example = "rowboat plan billing.yaml --var SINCE=2025-01-01",
    .run = run,
};
