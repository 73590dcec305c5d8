/* node.h: a tree of options that remembers the line each came from. */
#ifndef ROWBOAT_NODE_H
#define ROWBOAT_NODE_H

#include <glib.h>
#include <stdbool.h>

typedef enum { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct {
    NodeKind kind;
    int line;            /* from 1; 0 for a node that no file holds */
    char *key;           /* its name in the map that holds it, else NULL */
    char *text;          /* NODE_TEXT */
    GPtrArray *children; /* NODE_LIST and NODE_MAP: Node, in order */
} Node;

Node *node_new(NodeKind kind);
Node *node_new_text(const char *text);
Node *node_copy(const Node *node);
void node_free(Node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

/* Whether they say the same, whatever their lines and the order of their keys. Either may be NULL.
 */
bool node_equal(const Node *a, const Node *b);

/* The child with that key, or NULL. A map that is NULL, or no map, has no children. */
Node *node_get(const Node *map, const char *key);
/* The text of that child, or NULL. */
const char *node_get_text(const Node *map, const char *key);

/* Gives the map that child in place of any with the same key; a NULL child removes the key. */
void node_set_take(Node *map, const char *key, Node *child);
/* The same for text; NULL or "" removes the key. */
void node_set_text(Node *map, const char *key, const char *text);
/* The child with that key, added as an empty one of that kind when there is none. */
Node *node_ensure(Node *map, const char *key, NodeKind kind);
void node_append_take(Node *list, Node *child);

#endif
