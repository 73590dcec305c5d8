/*
 * setup.h: the migration that the operator is putting together, and the order of its screens:
 * source, databases, target, tables. It outlives them, so that going back loses nothing.
 */
#ifndef ROWBOAT_SETUP_H
#define ROWBOAT_SETUP_H

#include "profile/draft.h"
#include "ui/app.h"

typedef enum { SIDE_SOURCE, SIDE_TARGET, SIDES } Side;

extern const char *const SIDE_NAMES[SIDES];

struct Setup {
    Draft *draft;
    bool from_file;

    /* Each is NULL until it is known. */
    Endpoint *given[SIDES];   /* as typed, or as the profile has it */
    Endpoint *recent[SIDES];  /* what a form starts from when nothing is given */
    Endpoint *live[SIDES];    /* logged in */
    GPtrArray *tables[SIDES]; /* Table, not described */
};

/* Replaces app->setup with the profile's, or for NULL a new one, and opens its first screen. */
void setup_start(App *app, const Profile *profile);
void setup_free(Setup *setup);

/* For a task's work: logs in, in place, and refuses a source whose database is not there. */
Server *setup_reach(Task *task, Side side, Endpoint *endpoint, GError **error);

/* Takes a side that could be logged in to, and opens the next screen. */
void setup_accept(App *app, Side side, const Endpoint *given);

/* Logs in to both sides, lists their tables and opens the screen of tables. */
void setup_load(App *app);

/* Opens the screen or, when there is nothing to copy, says how to mark a table. */
void setup_open_if_marked(App *app, void (*open)(App *app));

/* The draft as a profile whose endpoints are logged in. */
Profile *setup_profile(const Setup *setup, GError **error);

/* Whether quitting would lose work. Accepts NULL. */
bool setup_is_unsaved(const Setup *setup);

char *setup_route(const Setup *setup);

#endif
