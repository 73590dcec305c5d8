#include "job/changes.h"

#include "base/list.h"

#include <string.h>

/* A table goes by its name, so that one added above it does not change all its keys. */
static char *path_of(const char *parent, const Node *child, guint index)
{
    if (child->key)
        return g_strdup_printf("%s%s%s", parent, *parent ? "." : "", child->key);
    const char *name = node_get_text(child, "to");
    name = name ? name : node_get_text(child, "from");
    return name ? g_strdup_printf("%s[%s]", parent, name)
                : g_strdup_printf("%s[%u]", parent, index + 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader of profiles limits their depth */
static void flatten(GTree *values, const Node *node, const char *path)
{
    if (node->kind == NODE_TEXT)
        g_tree_insert(values, g_strdup(path), node->text);
    for (guint i = 0; node->children && i < node->children->len; i++) {
        g_autofree char *inner = path_of(path, node->children->pdata[i], i);
        flatten(values, node->children->pdata[i], inner);
    }
}

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

static GTree *values_of(const Profile *profile)
{
    GTree *values = g_tree_new_full(compare_paths, NULL, g_free, NULL);
    flatten(values, profile->document, "");
    GHashTableIter vars;
    g_hash_table_iter_init(&vars, profile->vars);
    for (void *name, *value; g_hash_table_iter_next(&vars, &name, &value);)
        g_tree_insert(values, g_strdup_printf("${%s}", (char *)name), value);
    return values;
}

GPtrArray *changes_between(const Profile *before, const Profile *after)
{
    g_autoptr(GTree) old = values_of(before);
    g_autoptr(GTree) new = values_of(after);
    GPtrArray *lines = list_new(g_free);
    for (GTreeNode *node = g_tree_node_first(new); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node), *value = g_tree_node_value(node);
        const char *was = g_tree_lookup(old, path);
        if (g_strcmp0(was, value) != 0)
            g_ptr_array_add(lines,
                            g_strdup_printf("%s: %s -> %s", path, was ? was : "unset", value));
    }
    for (GTreeNode *node = g_tree_node_first(old); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node), *was = g_tree_node_value(node);
        if (!g_tree_lookup(new, path))
            g_ptr_array_add(lines, g_strdup_printf("%s: %s -> unset", path, was));
    }
    return lines;
}
