/* plugin.h: transformers from shared objects, as rowboat-plugin.h defines them. */
#ifndef ROWBOAT_PLUGINS_H
#define ROWBOAT_PLUGINS_H

#include <glib.h>

/*
 * Transformer: those of each *.so in the directories of $ROWBOAT_PLUGIN_PATH and in the one that
 * rowboat was installed with. They are never unloaded. Adds a text to `problems` for each file that
 * cannot be used.
 */
GPtrArray *plugins_load(GPtrArray *problems);

#endif
