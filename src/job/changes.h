/* changes.h: what an edit has changed in a profile. */
#ifndef ROWBOAT_CHANGES_H
#define ROWBOAT_CHANGES_H

#include "profile/profile.h"

/* char *: a line for each key or variable, such as "settings.workers: 4 -> 8". */
GPtrArray *changes_between(const Profile *before, const Profile *after);

#endif
