/* cli.h: the command line. */
#ifndef ROWBOAT_CLI_H
#define ROWBOAT_CLI_H

#include <glib.h>
#include <stdbool.h>

/* Runs the console until the operator leaves it. state and profile are paths, and may be NULL. */
typedef bool (*OpenConsole)(const char *state, const char *profile, GHashTable *vars, bool demo,
                            GError **error);

/* Does what the arguments ask, and returns the exit status. Blanks out passwords in argv. */
int cli_main(int argc, char **argv, OpenConsole open_console);

#endif
