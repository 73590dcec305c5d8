#include "profile/entry.h"

#include "base/list.h"
#include "schema/table.h"

static Node *listed(const Node *entry, const char *column)
{
    const Node *columns = node_get(entry, "columns");
    FOR_EACH (Node, item, columns ? columns->children : NULL)
        if (column_names_match(item->key, column))
            return item;
    return NULL;
}

static const Node *get(const Node *entry, const char *column, const char *key)
{
    return node_get(column ? listed(entry, column) : entry, key);
}

static bool is_bare(const Node *node)
{
    return !list_at(node->children, 0);
}

/* In place of the null or the blank that "key:" leaves. */
static Node *ensure_map(Node *map, const char *key)
{
    const Node *child = node_get(map, key);
    if (!child || child->kind != NODE_MAP)
        node_set_take(map, key, node_new(NODE_MAP));
    return node_get(map, key);
}

static Node *ensure_listed(Node *entry, const char *column)
{
    const Node *item = listed(entry, column);
    return ensure_map(ensure_map(entry, "columns"), item ? item->key : column);
}

static void unlist(Node *entry, Node *item)
{
    Node *columns = node_get(entry, "columns");
    g_ptr_array_remove(columns->children, item);
    if (is_bare(columns))
        node_set_take(entry, "columns", NULL);
}

static void set_take(Node *entry, const char *column, const char *key, Node *value)
{
    Node *map = column ? ensure_listed(entry, column) : entry;
    node_set_take(map, key, value);
    /* The chain is the longest part, and reads best as the last. */
    guint index;
    if (g_ptr_array_find(map->children, node_get(map, "transform"), &index))
        g_ptr_array_add(map->children, g_ptr_array_steal_index(map->children, index));
    /* Under unlisted_columns, being listed says something. */
    if (column && is_bare(map) && !node_get(entry, "unlisted_columns"))
        unlist(entry, map);
}

const char *entry_text(const Node *entry, const char *column, const char *key)
{
    const Node *node = get(entry, column, key);
    return node ? node->text : NULL;
}

void entry_set_text(Node *entry, const char *column, const char *key, const char *text)
{
    set_take(entry, column, key, text && *text ? node_new_text(text) : NULL);
}

/* Reading a profile has written out its short forms, so a chain that is there is a list. */
Node *entry_chain(const Node *entry, const char *column)
{
    const Node *chain = get(entry, column, "transform");
    return chain && chain->kind == NODE_LIST ? node_copy(chain) : node_new(NODE_LIST);
}

void entry_set_chain(Node *entry, const char *column, const Node *chain)
{
    set_take(entry, column, "transform", is_bare(chain) ? NULL : node_copy(chain));
}

void entry_rename_column(Node *entry, const char *column, const char *name)
{
    Node *item = ensure_listed(entry, column);
    char *key = g_strdup(name);
    g_free(item->key);
    item->key = key;
}

void entry_remove_column(Node *entry, const char *column)
{
    unlist(entry, ensure_listed(entry, column));
}

void entry_allow_only(Node *entry, const char *const *columns)
{
    node_set_text(entry, "unlisted_columns", columns ? "refuse" : NULL);
    for (const char *const *name = columns; name && *name; name++)
        ensure_listed(entry, *name);
    const Node *map = columns ? NULL : node_get(entry, "columns");
    for (guint i = map && map->children ? map->children->len : 0; i-- > 0;)
        if (is_bare(map->children->pdata[i]))
            unlist(entry, map->children->pdata[i]);
}
