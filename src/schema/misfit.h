/*
 * misfit.h: values that a column cannot hold whole.
 *
 * Servers round, trim and pad some values without a warning, so these are found before they are
 * sent. What is not found here is left to the server to refuse.
 */
#ifndef ROWBOAT_MISFIT_H
#define ROWBOAT_MISFIT_H

#include "schema/value.h"

typedef struct {
    char *cause; /* the same for all values that fail alike: "needs {} characters, has 255" */
    gint64 need; /* the figure that stands for {} */
} Misfit;

/* False when no value of `from` can be a misfit in `to`. */
bool misfit_possible(const Column *from, const Column *to);

/* Whether the value is one. If so, the caller frees misfit->cause. */
bool misfit_find(const Column *from, const Column *to, Cell cell, Misfit *misfit);

/* A cause with its figure filled in. */
char *misfit_text(const char *cause, gint64 need);

#endif
