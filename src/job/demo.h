/*
 * demo.h: a throwaway MariaDB with a shop database, on a private socket in a temporary directory.
 *
 * A keeper process owns the server and the directory. It stops the demo's jobs and the server and
 * removes the directory as soon as this process frees the Demo or dies, however it dies. So the
 * caller needs no signal handler.
 */
#ifndef ROWBOAT_DEMO_H
#define ROWBOAT_DEMO_H

#include <glib.h>
#include <stdbool.h>

typedef struct Demo Demo;

/*
 * Returns when the shop is stocked, which takes some seconds. It forks, so call it before any
 * thread is started. Without a MariaDB server it fails with ERROR_REFUSED, naming the package.
 */
Demo *demo_new(GError **error);

/* Returns when nothing of the demo is left. Free its Store and Job first. */
void demo_free(Demo *demo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Demo, demo_free)

const char *demo_state_path(const Demo *demo);   /* a state file of its own, not yet made */
const char *demo_profile_path(const Demo *demo); /* copies all of `shop` to `shop_copy` */

#endif
