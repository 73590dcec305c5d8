/* A job as it runs: in all, table by table, and the end of its log. */
#include "base/list.h"
#include "job/summary.h"
#include "ui/screens/job_view.h"
#include "ui/screens/log.h"
#include "ui/screens/screens.h"
#include "ui/widgets/sheet.h"

#include <string.h>

enum { RATES_KEPT = 120, LEAST_LOG_ROWS = 3, MOST_LOG_ROWS = 40, PERCENT_WIDTH = 5 };

typedef struct {
    JobView view;
    Sheet *sheet;
    LogTail log;
    guint verdicts[VERDICT_UNCHECKED + 1]; /* tables, by verdict */
    double rates[RATES_KEPT];              /* one a second, the oldest first */
    int rate_count;
    gint64 rate_at;
} Progress;

static char *name_of(const void *item)
{
    const TableStatus *table = item;
    return summary_table(table->from, table->to);
}

static void fill(SheetRow *row, const void *item, const void *owner)
{
    const TableStatus *table = item;
    const JobStatus *job = ((const Progress *)owner)->view.status;
    bool done = table->phase == TABLE_DONE, waits = table->phase == TABLE_WAITING;
    Style style = done ? STYLE_GOOD : waits ? STYLE_DIM : job_state_style(job);
    bool halted = !done && !waits && job->state != JOB_RUNNING;
    g_autofree char *name = name_of(table);
    sheet_text(row, STYLE_PLAIN, name);
    sheet_text(row, style, halted ? "stopped" : TABLE_PHASE_NAMES[table->phase]);
    sheet_bar(row, style, table->fraction);
    sheet_cell(row, STYLE_PLAIN, "%4s", summary_percent(table->fraction).text);
    sheet_text(row, STYLE_PLAIN, text_count(table->rows.written + table->in_flight).text);
    sheet_text(row, STYLE_PLAIN,
               table->rows.filtered ? text_count(table->rows.filtered).text : NULL);
    sheet_text(row, STYLE_WARNING,
               table->rows.rejected ? text_count(table->rows.rejected).text : NULL);
    sheet_text(row, STYLE_DIM, waits ? " " : text_duration(table->seconds).text);
}

static const SheetSpec SHEET = {
    {{"TABLE", SHEET_TEXT},
     {"PHASE   ", SHEET_WORD},
     {"PROGRESS", SHEET_BAR},
     {"", SHEET_NUMBER},
     {"ROWS", SHEET_NUMBER},
     {"FILTERED", SHEET_NUMBER},
     {"REJECTS", SHEET_NUMBER},
     {"TIME", SHEET_NUMBER}},
    name_of,
    fill,
    "This job has no tables.",
};

/* Among more tables than fit, those at work must not be out of sight. */
static int at_work_first(const void *first, const void *second)
{
    static const int ranks[] = {
        [TABLE_COPYING] = 0, [TABLE_INDEXING] = 0, [TABLE_WAITING] = 1, [TABLE_DONE] = 2};
    return ranks[(*(TableStatus *const *)first)->phase] -
           ranks[(*(TableStatus *const *)second)->phase];
}

static void note_rate(Progress *progress)
{
    gint64 now = g_get_monotonic_time();
    if (progress->view.status->state != JOB_RUNNING || now - progress->rate_at < G_TIME_SPAN_SECOND)
        return;
    if (progress->rate_count == RATES_KEPT)
        memmove(progress->rates, progress->rates + 1, --progress->rate_count * sizeof(double));
    progress->rates[progress->rate_count++] = progress->view.status->rows_per_second;
    progress->rate_at = now;
}

static void refresh(void *self)
{
    Progress *progress = self;
    JobView *view = &progress->view;
    if (!job_view_refresh(view))
        return;
    note_rate(progress);
    GError *error = NULL;
    g_autoptr(GPtrArray) tables = store_tables(view->app->store, view->id, &error);
    if (job_view_got(view, tables, &error)) {
        memset(progress->verdicts, 0, sizeof progress->verdicts);
        FOR_EACH (const TableStatus, table, tables)
            progress->verdicts[table->verification.verdict]++;
        g_ptr_array_sort(tables, at_work_first);
        sheet_set_ranking(progress->sheet, tables);
    }
    log_tail_read(&progress->log, view, MOST_LOG_ROWS);
}

static void add_keys(void *self, Keys *keys)
{
    Progress *progress = self;
    keys_add(keys, &JOB_KEYS, &progress->view);
    sheet_add_keys(progress->sheet, keys);
}

static void draw_verdict(const Progress *progress, Rect *line)
{
    const guint *verdicts = progress->verdicts;
    guint open = verdicts[VERDICT_NONE] + verdicts[VERDICT_UNCHECKED];
    if (verdicts[VERDICT_DIFFERENT] > 0)
        draw_format(line, STYLE_BAD | STYLE_BOLD, ", %s different",
                    text_amount(verdicts[VERDICT_DIFFERENT], "table").text);
    else if (verdicts[VERDICT_EQUAL] > 0 && open == 0)
        draw_text(line, STYLE_GOOD | STYLE_BOLD, ", verified equal");
    else
        draw_text(line, STYLE_PLAIN,
                  verdicts[VERDICT_EQUAL] > 0 ? ", partly verified" : ", not verified");
}

static void draw_state(const Progress *progress, Rect line)
{
    const JobStatus *job = progress->view.status;
    g_autoptr(GString) time = g_string_new(text_duration(job->seconds).text);
    if (job->state == JOB_RUNNING && !job->waiting && job->seconds_left >= 0)
        g_string_append_printf(time, ", about %s left", text_duration(job->seconds_left).text);
    draw_right(&line, STYLE_PLAIN, time->str);
    draw_format(&line, STYLE_BOLD, "%s: ", job->name);
    draw_text(&line, job_state_style(job) | STYLE_BOLD, summary_state(job).text);
    if (job->state == JOB_DONE)
        draw_verdict(progress, &line);
    if (g_strcmp0(job->snapshot, "lost") == 0)
        draw_text(&line, STYLE_WARNING, ", snapshot lost");
}

static void draw_counts(const Progress *progress, Rect *area)
{
    const JobStatus *job = progress->view.status;
    Rect line = rect_top(area, 1);
    if (job->state == JOB_DONE) {
        g_autofree char *counts = summary_counts(job->rows);
        draw_text(&line, STYLE_PLAIN, counts);
    } else {
        draw_format(&line, STYLE_PLAIN, "%s of ~%s",
                    text_count(job->rows.read + job->in_flight).text,
                    text_amount(job->expected, "row").text);
    }
    if (job->state == JOB_RUNNING) {
        g_autofree char *rate =
            g_strdup_printf(" %s rows/s, %s/s", text_count((gint64)job->rows_per_second).text,
                            text_bytes((gint64)job->bytes_per_second).text);
        draw_right(&line, STYLE_PLAIN, rate);
        rect_left(&line, 2);
        draw_sparkline(rect_right(&line, progress->rate_count), STYLE_ACCENT, progress->rates,
                       progress->rate_count);
    }
    line = rect_top(area, 1);
    draw_format(&line, STYLE_PLAIN, "%s of %s done", text_count(job->tables_done).text,
                text_amount(job->tables, "table").text);
    if (job->rows.filtered > 0 && job->state != JOB_DONE)
        draw_format(&line, STYLE_PLAIN, ", %s filtered",
                    text_amount(job->rows.filtered, "row").text);
    if (job->rows.rejected > 0)
        draw_format(&line, STYLE_WARNING | STYLE_BOLD, ", %s rejected",
                    text_amount(job->rows.rejected, "row").text);
    draw_aside(line, STYLE_DIM, limit_words(job->error_limit).text);
}

static void draw_log(const Progress *progress, Rect area)
{
    const App *app = progress->view.app;
    Rect rule = rect_top(&area, 1);
    draw_rule(rule, "log");
    rect_right(&rule, 2);
    if (progress->view.status->state == JOB_RUNNING && !app->options->demo)
        draw_right(&rule, STYLE_DIM, " the copy goes on if you quit ");
    pager_draw(progress->log.pager, area);
}

static void draw(void *self, Rect area)
{
    const Progress *progress = self;
    const JobStatus *job = progress->view.status;
    if (!job)
        return;
    draw_state(progress, rect_top(&area, 1));
    Rect bar = rect_top(&area, 1), percent = rect_right(&bar, PERCENT_WIDTH);
    draw_bar(bar, job_state_style(job), job->fraction);
    draw_right(&percent, STYLE_BOLD, summary_percent(job->fraction).text);
    draw_counts(progress, &area);
    job_view_draw_trouble(job, &area);
    rect_top(&area, 1);
    /* The log gets what the tables leave over, and in a tight window nothing. */
    int spare = area.height - (int)job->tables - 2;
    if (area.height > 2 * (LEAST_LOG_ROWS + 1))
        draw_log(progress, rect_bottom(&area, MAX(spare, LEAST_LOG_ROWS + 1)));
    sheet_draw(progress->sheet, area);
}

static void progress_free(void *self)
{
    Progress *progress = self;
    job_view_clear(&progress->view);
    sheet_free(progress->sheet);
    pager_free(progress->log.pager);
    g_free(progress);
}

void progress_open(App *app, gint64 job)
{
    static const ScreenOps ops = {
        .about = "The job as it runs. Totals are the source's estimates until a table is done. "
                 "However the job is stopped, resuming it writes each row exactly once.",
        .add_keys = add_keys,
        .draw = draw,
        .route = job_view_route,
        .refresh = refresh,
        .free = progress_free};
    Progress *progress = g_new0(Progress, 1);
    progress->view = (JobView){app, job, NULL};
    progress->sheet = sheet_new(&SHEET, progress);
    log_tail_init(&progress->log, false);
    g_autofree char *title = g_strdup_printf("job %" G_GINT64_FORMAT, job);
    app_go_home(app);
    app_open(app, &ops, progress, title);
}
