/* help.h: what --help and --version print. */
#ifndef ROWBOAT_HELP_H
#define ROWBOAT_HELP_H

#include "cli/command.h"

/* The console's help is that of the whole program. */
void help_print(const Command *command);
void help_print_version(bool json);

#endif
