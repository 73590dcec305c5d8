#include "ui/screens/job_view.h"

#include "job/summary.h"

enum { MOST_TROUBLE_ROWS = 4 };

bool job_view_got(const JobView *view, const void *result, GError **error)
{
    if (!result)
        app_notice(view->app, STYLE_BAD, "%s", (*error)->message);
    g_clear_error(error);
    return result;
}

bool job_view_refresh(JobView *view)
{
    GError *error = NULL;
    job_view_clear(view);
    view->status = store_job(app_store(view->app), view->id, &error);
    return job_view_got(view, view->status, &error);
}

void job_view_clear(JobView *view)
{
    g_clear_pointer(&view->status, job_status_free);
}

char *job_view_route(const void *view)
{
    const JobStatus *status = ((const JobView *)view)->status;
    return app_route(status ? status->source : NULL, status ? status->target : NULL);
}

void job_view_draw_trouble(const JobStatus *status, Rect *area)
{
    g_autofree char *text = NULL;
    if (status->state == JOB_RUNNING && status->waiting)
        text = g_strconcat("Waiting: ", status->waiting, NULL);
    else if (status->state == JOB_FAILED && status->at_limit)
        text = g_strdup("More rows were rejected than the limit allows. x shows why. Mend the "
                        "cause and resume with r, or raise the limit with R.");
    else if (status->state == JOB_INTERRUPTED)
        text = g_strdup("Its process was killed, or its machine went down. r goes on where it "
                        "stopped, with no row lost or doubled.");
    else if (status->state != JOB_RUNNING)
        text = g_strdup(status->error);
    if (text)
        draw_paragraph(area, status->state == JOB_FAILED ? STYLE_BAD : STYLE_WARNING, text,
                       MOST_TROUBLE_ROWS);
}

Style job_state_style(const JobStatus *status)
{
    static const Style styles[] = {
        [JOB_RUNNING] = STYLE_ACCENT, [JOB_PAUSED] = STYLE_WARNING, [JOB_INTERRUPTED] = STYLE_BAD,
        [JOB_FAILED] = STYLE_BAD,     [JOB_CANCELLED] = STYLE_DIM,  [JOB_DONE] = STYLE_GOOD,
    };
    return styles[status->state];
}

Style severity_style(Severity severity)
{
    static const Style styles[] = {
        [SEVERITY_NOTE] = STYLE_DIM,
        [SEVERITY_WARNING] = STYLE_WARNING | STYLE_BOLD,
        [SEVERITY_ERROR] = STYLE_BAD | STYLE_BOLD,
    };
    return styles[severity];
}

char *job_target_database(const JobStatus *status)
{
    g_autoptr(Endpoint) target = endpoint_new("target", status->target, NULL);
    return g_strdup(target && target->database ? target->database : status->target);
}

Short limit_words(ErrorLimit limit)
{
    Short words = {"no rejects allowed"};
    if (limit.rows != 0)
        g_snprintf(words.text, sizeof words.text, "error limit %s", summary_limit(limit).text);
    return words;
}
