/* sections.h: the parts of a profile that profile.c has others read. Faults go to fields->error. */
#ifndef ROWBOAT_SECTIONS_H
#define ROWBOAT_SECTIONS_H

#include "profile/fields.h"
#include "profile/profile.h"

/* side is "source" or "target". File names start from folder, or NULL for ".". */
Endpoint *section_endpoint(Fields *fields, Node *document, const char *side, const char *folder);

/* Rewrites the relative file names of both endpoints so that they no longer depend on folder. */
void section_anchor_files(Node *document, const char *folder);

/* Fills profile->tables and profile->by_target. */
void section_tables(Fields *fields, const Node *list, Profile *profile);

#endif
