#include "base/node.h"

#include "base/list.h"

#include <string.h>

Node *node_new(NodeKind kind)
{
    Node *node = g_new0(Node, 1);
    node->kind = kind;
    if (kind == NODE_TEXT)
        node->text = g_strdup("");
    else if (kind != NODE_NULL)
        node->children = list_new(node_free);
    return node;
}

Node *node_new_text(const char *text)
{
    Node *node = node_new(NODE_NULL);
    node->kind = text ? NODE_TEXT : NODE_NULL;
    node->text = g_strdup(text);
    return node;
}

/* NOLINTNEXTLINE(misc-no-recursion): whatever reads a tree from a file limits its depth */
Node *node_copy(const Node *node)
{
    if (!node)
        return NULL;
    Node *copy = node->kind == NODE_TEXT ? node_new_text(node->text) : node_new(node->kind);
    copy->line = node->line;
    copy->key = g_strdup(node->key);
    FOR_EACH (const Node, child, node->children)
        g_ptr_array_add(copy->children, node_copy(child));
    return copy;
}

void node_free(Node *node)
{
    if (!node)
        return;
    g_free(node->key);
    g_free(node->text);
    if (node->children)
        g_ptr_array_unref(node->children);
    g_free(node);
}

static int compare_keys(const void *a, const void *b)
{
    return g_strcmp0((*(Node *const *)a)->key, (*(Node *const *)b)->key);
}

/* The sort is stable, and the items of a list have no keys. */
static GPtrArray *sorted_children(const Node *node)
{
    GPtrArray *children = g_ptr_array_new();
    FOR_EACH (Node, child, node->children)
        g_ptr_array_add(children, child);
    g_ptr_array_sort(children, compare_keys);
    return children;
}

/* NOLINTNEXTLINE(misc-no-recursion): as node_copy */
bool node_equal(const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    g_autoptr(GPtrArray) ours = sorted_children(a), theirs = sorted_children(b);
    bool equal = a->kind == b->kind && g_strcmp0(a->text, b->text) == 0 && ours->len == theirs->len;
    for (guint i = 0; equal && i < ours->len; i++)
        equal = compare_keys(&ours->pdata[i], &theirs->pdata[i]) == 0 &&
                node_equal(ours->pdata[i], theirs->pdata[i]);
    return equal;
}

Node *node_get(const Node *map, const char *key)
{
    if (!map || map->kind != NODE_MAP)
        return NULL;
    FOR_EACH (Node, child, map->children)
        if (strcmp(child->key, key) == 0)
            return child;
    return NULL;
}

const char *node_get_text(const Node *map, const char *key)
{
    const Node *child = node_get(map, key);
    return child ? child->text : NULL;
}

void node_set_take(Node *map, const char *key, Node *child)
{
    if (child) {
        char *name = g_strdup(key); /* key may be the child's own */
        g_free(child->key);
        key = child->key = name;
    }
    guint index = map->children->len;
    if (g_ptr_array_find(map->children, node_get(map, key), &index))
        g_ptr_array_remove_index(map->children, index);
    if (child)
        g_ptr_array_insert(map->children, (gint)index, child);
}

void node_set_text(Node *map, const char *key, const char *text)
{
    node_set_take(map, key, text && *text ? node_new_text(text) : NULL);
}

Node *node_ensure(Node *map, const char *key, NodeKind kind)
{
    Node *child = node_get(map, key);
    if (!child || child->kind == NODE_NULL) {
        child = node_new(kind);
        node_set_take(map, key, child);
    }
    return child;
}

void node_append_take(Node *list, Node *child)
{
    g_clear_pointer(&child->key, g_free);
    g_ptr_array_add(list->children, child);
}
