/* drive.h: from a profile to a job, and from a job to its outcome. */
#ifndef ROWBOAT_DRIVE_H
#define ROWBOAT_DRIVE_H

#include "cli/watch.h"

/* Logs in and plans. Whatever fails is ERROR_REFUSED, since nothing has been written. */
Plan *drive_plan(Profile *profile, GError **error);

/* Says the findings, and sets the call's exit when they refuse the plan. */
void drive_findings(Call *call, const Plan *plan);

/*
 * Does what `run` does with a profile. When save is not NULL, the profile is written there once
 * nothing is left that could refuse it.
 */
bool drive_profile(Call *call, Profile *profile, const char *save, GError **error);

/* GOAL_COPY, and GOAL_VERIFY if the call asks for it. */
Goal drive_goals(const Call *call);

/*
 * Logs in, records the amendment if there is one, and pursues the goals: in the background for
 * --detach, else here, with progress and then the outcome. Frees the job.
 */
bool drive_job_take(Call *call, Job *job, const Amendment *amendment, Goal goals, GError **error);

#endif
