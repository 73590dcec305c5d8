/* screens.h: each function opens a screen on top, some after a task that fetches what it shows. */
#ifndef ROWBOAT_SCREENS_H
#define ROWBOAT_SCREENS_H

#include "ui/setup.h"
#include "ui/widgets/pager.h"

void home_open(App *app);
void help_open(App *app, const char *about, const Keys *keys);

void reader_open_take(App *app, const char *title, Pager *pager);

/* For app->setup. */
void connect_open(App *app, Side side, const char *problem); /* problem may be NULL */
void databases_open(App *app);
void tables_open(App *app);
void columns_open(App *app, DraftTable *table);
void table_options_open(App *app, DraftTable *table);
void settings_open(App *app);
void save_open(App *app);
void plan_open(App *app);

/* For a job. The screen of progress replaces all but home. */
void progress_open(App *app, gint64 job);
void log_open(App *app, gint64 job);
void rejects_open(App *app, gint64 job);
void verify_open(App *app, gint64 job);

#endif
