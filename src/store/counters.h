/* counters.h: the numbers of sequences. They belong to a profile's name, and outlive its jobs. */
#ifndef ROWBOAT_COUNTERS_H
#define ROWBOAT_COUNTERS_H

#include "store/store.h"
#include "transform/shaper.h"

/*
 * Meets each Demand, durably, with numbers that nothing else has. If store_start_attempt finds the
 * chunk undone, its numbers are free again, and are the first to be issued. chunk may be 0.
 */
bool store_issue(Store *store, const char *profile, gint64 chunk, GPtrArray *demands,
                 GError **error);

/* The number that would follow all those issued so far. */
bool store_next_number(Store *store, const char *profile, const Demand *demand, gint64 *next,
                       GError **error);

#endif
