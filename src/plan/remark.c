/* What is true of a thousand tables is said once. */
#include "plan/planner.h"

#include "base/list.h"
#include "base/text.h"

enum { MOST_NAMED = 12 };

typedef struct {
    Severity severity;
    const char *cause;
    char *text;
    bool general;        /* it needs no subject */
    GPtrArray *subjects; /* char * */
} Remark;

void planner_remark(Planner *planner, Severity severity, const char *cause, const char *subject,
                    const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *key = g_strdup_printf("%d %s", severity, text);
    Remark *remark = g_hash_table_lookup(planner->remarks_by_text, key);
    if (!remark) {
        remark = g_new(Remark, 1);
        *remark = (Remark){severity, cause, g_steal_pointer(&text), !subject, list_new(g_free)};
        g_ptr_array_add(planner->remarks, remark);
        g_hash_table_insert(planner->remarks_by_text, g_steal_pointer(&key), remark);
    }
    if (subject && !g_ptr_array_find_with_equal_func(remark->subjects, subject, g_str_equal, NULL))
        g_ptr_array_add(remark->subjects, g_strdup(subject));
}

void planner_retract(Planner *planner, const char *subject)
{
    guint place = 0;
    FOR_EACH (Remark, remark, planner->remarks)
        if (g_ptr_array_find_with_equal_func(remark->subjects, subject, g_str_equal, &place))
            g_ptr_array_remove_index(remark->subjects, place);
}

void planner_remark_changes(Planner *planner, const char *subject, GPtrArray *changes)
{
    FOR_EACH (const Change, change, changes)
        planner_remark(planner, change->matters ? SEVERITY_WARNING : SEVERITY_NOTE, change->cause,
                       subject, "%s", change->text);
    g_ptr_array_unref(changes);
}

static char *name_subjects(const Remark *remark)
{
    const GPtrArray *subjects = remark->subjects;
    /* Nothing else in a plan shows what is left behind, so all of that is named. */
    bool all = subjects->len <= MOST_NAMED || g_str_equal(remark->cause, "left");
    guint count = all ? subjects->len : MOST_NAMED / 2;
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (char *)subjects->pdata[i]);
    if (!all)
        g_string_append_printf(names, " and %s more", text_count(subjects->len - count).text);
    return g_string_free(names, FALSE);
}

void planner_publish(Planner *planner)
{
    FOR_EACH (Remark, remark, planner->remarks) {
        g_autofree char *subjects = remark->subjects->len ? name_subjects(remark) : NULL;
        if (subjects || remark->general)
            plan_find(planner->plan, remark->severity, remark->cause, subjects, "%s", remark->text);
        g_ptr_array_unref(remark->subjects);
        g_free(remark->text);
    }
    g_hash_table_remove_all(planner->remarks_by_text);
    g_ptr_array_set_size(planner->remarks, 0);
}
