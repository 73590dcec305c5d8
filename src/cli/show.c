#include "cli/show.h"

#include "base/list.h"
#include "cli/grid.h"
#include "cli/output.h"
#include "job/summary.h"

enum { DIFFERENCES_SHOWN = 10 };

static Align shown_if(bool wanted, Align align)
{
    return wanted ? align : ALIGN_HIDDEN;
}

static void add_counts(Grid *grid, Counts rows)
{
    const gint64 counts[] = {rows.read, rows.written, rows.rejected, rows.filtered, rows.ignored};
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++)
        grid_add(grid, text_count(counts[i]).text);
    grid_add(grid, text_bytes(rows.bytes).text);
}

/* A table of a job that has stopped is not "copying". */
static char *table_state(const JobStatus *status, const TableStatus *table)
{
    bool running = status->state == JOB_RUNNING;
    if (table->phase == TABLE_COPYING)
        return g_strdup_printf("%s %s", running ? TABLE_PHASE_NAMES[table->phase] : "stopped at",
                               summary_percent(table->fraction).text);
    if (running || table->phase == TABLE_DONE)
        return g_strdup(TABLE_PHASE_NAMES[table->phase]);
    return g_strdup(table->phase == TABLE_WAITING ? "not started" : "copied, steps left");
}

void show_tables(const JobStatus *status, const GPtrArray *tables)
{
    const GridColumn columns[] = {
        {"TABLE", ALIGN_LEFT},
        {"READ", ALIGN_RIGHT},
        {"WRITTEN", ALIGN_RIGHT},
        {"REJECTED", shown_if(status->rows.rejected > 0, ALIGN_RIGHT)},
        {"FILTERED", shown_if(status->rows.filtered > 0, ALIGN_RIGHT)},
        {"IGNORED", shown_if(status->rows.ignored > 0, ALIGN_RIGHT)},
        {"SIZE", ALIGN_RIGHT},
        {"TIME", ALIGN_RIGHT},
        {"STATE", shown_if(status->state != JOB_DONE, ALIGN_LEFT)},
    };
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    FOR_EACH (const TableStatus, table, tables) {
        g_autofree char *name = summary_table(table->from, table->to);
        g_autofree char *state = table_state(status, table);
        grid_add(grid, name);
        add_counts(grid, table->rows);
        grid_add(grid, table->phase == TABLE_WAITING ? "" : text_duration(table->seconds).text);
        grid_add(grid, state);
    }
    if (tables->len > 1) {
        grid_add(grid, "(total)");
        add_counts(grid, status->rows);
        grid_add(grid, text_duration(status->seconds).text);
        grid_add(grid, "");
    }
    if (tables->len > 0)
        grid_print(grid);
}

static bool show_differences(const Call *call, const TableStatus *table, GError **error)
{
    const Verification *found = &table->verification;
    g_autoptr(GPtrArray) differences = store_differences(call->store, table->id, error);
    if (!differences)
        return false;
    guint shown = MIN(differences->len, DIFFERENCES_SHOWN);
    for (guint i = 0; i < shown; i++) {
        g_autofree char *line = summary_difference(differences->pdata[i]);
        print("%s: %s", table->to, line);
    }
    gint64 more = found->missing + found->extra + found->changed - shown;
    if (more > 0)
        print("%s: and %s more", table->to, text_count(more).text);
    if (found->unchecked)
        print("%s: not checked: %s", table->to, found->unchecked);
    return true;
}

bool show_verification(const Call *call, const GPtrArray *tables, GError **error)
{
    static const GridColumn COLUMNS[] = {
        {"TABLE", ALIGN_LEFT},
        {"SOURCE ROWS", ALIGN_RIGHT},
        {"TARGET ROWS", ALIGN_RIGHT},
        {"VERIFIED", ALIGN_LEFT},
    };
    g_autoptr(Grid) grid = grid_new(COLUMNS, G_N_ELEMENTS(COLUMNS));
    bool remarks = show_differs(tables);
    FOR_EACH (const TableStatus, table, tables) {
        const Verification *found = &table->verification;
        bool compared = found->verdict == VERDICT_EQUAL || found->verdict == VERDICT_DIFFERENT;
        g_autofree char *name = summary_table(table->from, table->to);
        g_autofree char *verdict = summary_verdict(found);
        grid_add(grid, name);
        grid_add(grid, compared ? text_count(found->source_rows).text : "");
        grid_add(grid, compared ? text_count(found->target_rows).text : "");
        grid_add(grid, verdict);
        remarks |= found->unchecked != NULL;
    }
    grid_print(grid);
    if (remarks)
        print_gap();
    FOR_EACH (const TableStatus, table, tables)
        if (!show_differences(call, table, error))
            return false;
    return true;
}

bool show_differs(const GPtrArray *tables)
{
    FOR_EACH (const TableStatus, table, tables)
        if (table->verification.verdict == VERDICT_DIFFERENT)
            return true;
    return false;
}

bool show_state(const Call *call, GError **error)
{
    if (call_has(call, FLAG_JSON))
        return print_json_take(json_of_status(call->store, call->job, error));
    g_autoptr(JobStatus) status = store_job(call->store, call->job, error);
    if (!status)
        return false;
    g_autofree char *counts = summary_counts(status->rows);
    if (status->state == JOB_RUNNING)
        print("Job %" G_GINT64_FORMAT " (%s) is running in the background.", status->id,
              status->name);
    else
        print("Job %" G_GINT64_FORMAT " (%s) %s%s after %s: %s.", status->id, status->name,
              status->state == JOB_FAILED ? "" : "is ", summary_state(status).text,
              text_duration(status->seconds).text, counts);
    return true;
}

static void add_next(GPtrArray *lines, const Call *call, const char *purpose, const char *command,
                     const char *flags)
{
    g_autofree char *line = call_suggest(call, command, flags);
    g_ptr_array_add(lines, g_strdup_printf("%s: %s", purpose, line));
}

GPtrArray *show_next(const Call *call, const JobStatus *status, const GPtrArray *tables, Goal goals)
{
    GPtrArray *lines = list_new(g_free);
    const char *verify = (goals & GOAL_VERIFY) && !(goals & GOAL_REPAIR) ? "--verify" : "";
    if (call->passing)
        return lines;
    if (status->state == JOB_RUNNING) {
        add_next(lines, call, "To watch it", "log", "--follow");
        add_next(lines, call, "To pause it", "pause", "");
        return lines;
    }
    if (status->rows.rejected > 0 && call->command != &COMMAND_REJECTS)
        add_next(lines, call, "To see the rejected rows", "rejects", "");
    if (status->state == JOB_FAILED && status->at_limit) {
        g_autofree char *flags = g_strconcat("--error-limit N ", verify, NULL);
        add_next(lines, call, "To go on and allow N rejects", "resume", g_strchomp(flags));
    }
    if (status->state == JOB_FAILED)
        add_next(lines, call, "To go on once the cause is mended", "resume", verify);
    else if (!job_state_finished(status->state))
        add_next(lines, call, "To go on", "resume", verify);
    else if (status->state == JOB_DONE && show_differs(tables) && !(goals & GOAL_REPAIR))
        add_next(lines, call, "To make the target like the source", "verify", "--repair");
    return lines;
}
