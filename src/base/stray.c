#include "base/stray.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static gint strays; /* atomic */

void stray_begin(void)
{
    g_atomic_int_inc(&strays);
}

void stray_end(void)
{
    g_atomic_int_add(&strays, -1);
}

void stray_exit(int code)
{
    if (g_atomic_int_get(&strays) == 0)
        exit(code);
    (void)fflush(stdout);
    _Exit(code);
}
