/* A job's whole log, followed as it grows. */
#include "base/list.h"
#include "ui/screens/job_view.h"
#include "ui/screens/screens.h"

#include <string.h>

typedef struct {
    JobView view;
    Pager *pager;
    gint64 last_id;
    Short last_day;
} Log;

static void add_line(Log *log, const LogLine *line)
{
    Short day = text_time(line->at), label = log_label(line);
    g_strdelimit(day.text, " ", '\0');
    if (strcmp(day.text, log->last_day.text) != 0)
        pager_add_heading(log->pager, STYLE_PLAIN, day.text);
    pager_add_labelled(log->pager, (int)strlen(label.text) + 1, severity_style(line->severity),
                       label.text, line->text);
    log->last_day = day;
    log->last_id = line->id;
}

static void refresh(void *self)
{
    Log *log = self;
    if (!job_view_refresh(&log->view))
        return;
    GError *error = NULL;
    g_autoptr(GPtrArray) lines =
        store_log(log->view.app->store, log->view.id, log->last_id, 0, &error);
    if (job_view_got(&log->view, lines, &error))
        FOR_EACH (const LogLine, line, lines)
            add_line(log, line);
}

static void add_keys(void *self, Keys *keys)
{
    pager_add_keys(((Log *)self)->pager, keys);
}

static void draw(void *self, Rect area)
{
    pager_draw(((Log *)self)->pager, area);
}

static void log_free(void *self)
{
    Log *log = self;
    job_view_clear(&log->view);
    pager_free(log->pager);
    g_free(log);
}

void log_open(App *app, gint64 job)
{
    static const ScreenOps ops = {
        .about =
            "The job's log, over all its runs. While you are at its end, new lines come into view.",
        .add_keys = add_keys,
        .draw = draw,
        .route = job_view_route,
        .refresh = refresh,
        .free = log_free};
    Log *log = g_new0(Log, 1);
    log->view = (JobView){app, job, NULL};
    log->pager = pager_new();
    pager_follow(log->pager);
    app_open(app, &ops, log, "log");
}
