/* Tokens lose nothing of any text, and whatever parses as a table can be translated and printed. */
#include "base/list.h"
#include "schema/translate.h"
#include "schema/use.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool answer(G_GNUC_UNUSED void *data, const char *question)
{
    return g_str_hash(question) % 4 != 0;
}

static void check_tokens(const char *sql, Lexing lexing)
{
    g_autoptr(GPtrArray) tokens = tokens_scan(sql, lexing, NULL);
    if (!tokens)
        return;
    g_autofree char *joined = tokens_join(tokens);
    g_autofree char *whole = g_strconcat(token_at(tokens, 0)->space, joined, NULL);
    g_assert_cmpstr(whole, ==, sql);
    g_autoptr(GPtrArray) uses = uses_find(tokens, 0);
    FOR_EACH (const Use, use, uses) {
        g_autofree char *name = token_name(token_at(tokens, use->at));
        g_assert_cmpstr(name, ==, use->name);
    }
}

/* The table that a catalog would describe for the definition. */
static Table *describe(const Definition *definition)
{
    Table *table = table_new("d", "t");
    table->collation = g_strdup("utf8mb4_0900_ai_ci");
    FOR_EACH (const Element, element, definition->elements) {
        if (element->kind != ELEMENT_COLUMN)
            continue;
        const GPtrArray *tokens = element->tokens;
        g_autofree char *type = tokens_text(tokens, 1, tokens_skip(tokens, 2));
        Column *column = column_new(element->name, type, "utf8mb4");
        if (column->class == TYPE_TEXT)
            column->collation = g_strdup("utf8mb4_uca1400_nopad_as_ci");
        column->invisible = tokens_find(tokens, 1, "INVISIBLE") >= 0;
        if (tokens_find(tokens, 1, "GENERATED") >= 0)
            column->generated =
                tokens_find(tokens, 1, "ROW") >= 0 ? GENERATED_PERIOD : GENERATED_STORED;
        g_ptr_array_add(table->columns, column);
    }
    return table;
}

static void check_translation(const char *sql, Dialect from, Dialect to)
{
    g_autoptr(Definition) definition = definition_parse(sql, NULL);
    if (!definition)
        return;
    g_autoptr(Table) table = describe(definition);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(known, "utf8mb4_bin");
    g_hash_table_add(known, "innodb");
    Destination destination = {to, known, known, answer, answer, NULL};
    g_ptr_array_unref(translate_table(definition, table, from, &destination));
    g_autofree char *printed = definition_print(definition, "CREATE TABLE t");
    g_assert_true(g_utf8_validate(printed, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Dialect MYSQL = {FLAVOR_MYSQL, 80403}, MARIADB = {FLAVOR_MARIADB, 101106};
    static const Dialect OLD = {FLAVOR_MYSQL, 50744};
    g_autofree char *sql = g_strndup((const char *)data, size);
    check_tokens(sql, (Lexing)(size % 4));
    if (size % 3 == 0)
        check_translation(sql, MYSQL, MARIADB);
    else
        check_translation(sql, MARIADB, size % 3 == 1 ? MYSQL : OLD);
    return 0;
}
