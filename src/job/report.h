/* report.h: a job as Markdown for a change ticket. */
#ifndef ROWBOAT_REPORT_H
#define ROWBOAT_REPORT_H

#include "store/store.h"

/*
 * What was copied, the verification, the rejects by cause, the findings, the statements and the
 * profile. It is printable, and names and values in it are never taken for markup.
 */
char *report_markdown(Store *store, gint64 job, GError **error);

#endif
