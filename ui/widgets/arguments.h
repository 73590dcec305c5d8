/* arguments.h: a form made from a transformer's description, and the item of a chain that it says.
 */
#ifndef ROWBOAT_ARGUMENTS_H
#define ROWBOAT_ARGUMENTS_H

#include "transform/transformer.h"
#include "ui/widgets/form.h"

typedef struct Arguments Arguments;

/* item is the one to change, or NULL for a new one, which is offered key_variable for its key. */
Arguments *arguments_new(const Transformer *transformer, const Node *item,
                         const char *key_variable);
void arguments_free(Arguments *arguments);

Form *arguments_form(const Arguments *arguments);

/* Whether any field has changed since the last call. True at the first. */
bool arguments_changed(Arguments *arguments);

/* Whether a field of several lines has been changed: too much to lose by one key. */
bool arguments_hold_work(const Arguments *arguments);

/* In the shortest form. Only a list or a map that cannot be read is refused here. */
Node *arguments_item(const Arguments *arguments, GError **error);

/* What an item gives, on one line, for people to read. */
char *arguments_brief(const Node *item);

#endif
