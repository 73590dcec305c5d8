/* dialect.h: which SQL a server speaks. */
#ifndef ROWBOAT_DIALECT_H
#define ROWBOAT_DIALECT_H

#include <glib.h>
#include <stdbool.h>

typedef enum { FLAVOR_MYSQL, FLAVOR_MARIADB } Flavor;

typedef struct {
    Flavor flavor;
    int version; /* 80403 for 8.4.3 */
} Dialect;

static inline bool dialect_is(Dialect dialect, Flavor flavor, int least_version)
{
    return dialect.flavor == flavor && dialect.version >= least_version;
}

#endif
