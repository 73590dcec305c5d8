/* collation.h: what stands in for a collation that a server lacks. */
#ifndef ROWBOAT_COLLATION_H
#define ROWBOAT_COLLATION_H

#include <glib.h>
#include <stdbool.h>

/* A collation or character set, with utf8 spelt utf8mb3, as every server reads it alike. */
char *collation_spelling(const char *name);

char *collation_charset(const char *collation);

/*
 * The nearest among the known collations, which is the collation itself if it is known. For a key,
 * the nearest that tells apart all that the original does; *merges says that the result may not.
 */
char *collation_substitute(const char *collation, GHashTable *known, bool for_key, bool *merges);

#endif
