#include "engine/boundary.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

void boundary(const char *name)
{
    static gint passed;
    const char *wanted = g_getenv("ROWBOAT_STOP_AT");
    if (!wanted)
        return;
    g_auto(GStrv) parts = g_strsplit(wanted, ":", 2);
    if (!parts[0] || (strcmp(parts[0], name) != 0 && strcmp(parts[0], "*") != 0))
        return;
    if (g_atomic_int_add(&passed, 1) + 1 != (parts[1] ? g_ascii_strtoll(parts[1], NULL, 10) : 1))
        return;
    g_printerr("stopped at %s\n", name);
    (void)raise(SIGSTOP);
}
