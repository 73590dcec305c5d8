/* The tokenizer, the parts of a CREATE TABLE, and the names that a statement uses. */
#include "schema/definition.h"
#include "base/list.h"
#include "schema/use.h"

static char *show_tokens(const char *sql, Lexing lexing)
{
    g_autoptr(GPtrArray) tokens = tokens_scan(sql, lexing, NULL);
    if (!tokens)
        return NULL;
    GString *shown = g_string_new(NULL);
    FOR_EACH (const Token, token, tokens)
        g_string_append_printf(shown, "%c<%s>", "wnsv.!$"[token->kind], token -> text);
    return g_string_free(shown, FALSE);
}

static void test_tokens(void)
{
    static const struct {
        const char *sql;
        Lexing lexing;
        const char *tokens;
    } CASES[] = {
        {"`a``b`.中", LEXING_PLAIN, "n<`a``b`>.<.>w<中>"},
        {"'it''s\\'' @v", LEXING_PLAIN, "s<'it''s\\''>v<@v>"},
        {"'\\' x", LEXING_NO_BACKSLASH, "s<'\\'>w<x>"},
        {"\"a\"", LEXING_PLAIN, "s<\"a\">"},
        {"\"a\\\"", LEXING_ANSI_QUOTES, "n<\"a\\\">"},
        {"a /* ' */ b # `\n c -- (", LEXING_PLAIN, "w<a>w<b>w<c>$<>"},
        {"1--1", LEXING_PLAIN, "w<1>.<->.<->w<1>"},
        {"/*!80023 INVISIBLE */", LEXING_PLAIN, "!</*!80023>w<INVISIBLE>!<*/>"},
        {"'open", LEXING_PLAIN, NULL},
        {"'\\'", LEXING_PLAIN, NULL},
        {"/* open", LEXING_PLAIN, NULL},
        {"/*! open", LEXING_PLAIN, NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *shown = show_tokens(CASES[i].sql, CASES[i].lexing);
        g_assert_cmpstr(shown, ==, CASES[i].tokens);
    }
}

static void test_invalid_bytes_keep_their_value(void)
{
    g_autoptr(GPtrArray) tokens =
        tokens_scan("DEFAULT '\xff\\0''' COMMENT 'é'", LEXING_PLAIN, NULL);
    tokens_make_valid(tokens);
    g_autofree char *sql = tokens_join(tokens), *lower = g_ascii_strdown(sql, -1);
    g_assert_cmpstr(lower, ==, "default x'ff0027' comment 'é'");
}

static const char TABLE[] = "CREATE TABLE `t(` (\n"
                            "  `KEY` enum('a,b',')') DEFAULT ')' COMMENT 'DEFAULT 1, KEY (x)',\n"
                            "  `n` double DEFAULT -1.5e-3 /*!80023 INVISIBLE */,\n"
                            "  PRIMARY KEY (`KEY`),\n"
                            "  KEY `k` (`n` DESC,((`n` + 1))),\n"
                            "  CONSTRAINT `f` FOREIGN KEY (`n`) REFERENCES `p` (`id`),\n"
                            "  CONSTRAINT `c` CHECK ((`n` > 0))\n"
                            ") ENGINE=InnoDB COMMENT='PARTITION BY AUTO_INCREMENT=1'\n"
                            "/*!50100 PARTITION BY KEY () PARTITIONS 2 */";

static void test_parts(void)
{
    static const ElementKind KINDS[] = {ELEMENT_COLUMN, ELEMENT_COLUMN,      ELEMENT_KEY,
                                        ELEMENT_KEY,    ELEMENT_FOREIGN_KEY, ELEMENT_CHECK};
    static const char *const NAMES[] = {"KEY", "n", "", "k", "f", "c"};
    g_autoptr(Definition) definition = definition_parse(TABLE, NULL);
    g_assert_cmpuint(definition->elements->len, ==, G_N_ELEMENTS(KINDS));
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        const Element *element = definition->elements->pdata[i];
        g_assert_cmpint(element->kind, ==, KINDS[i]);
        g_assert_cmpstr(element->name, ==, NAMES[i]);
    }
    g_assert_cmpint(definition_option(definition, "AUTO_INCREMENT ="), ==, -1);

    const Element *number = definition->elements->pdata[1];
    Span span = element_default(number);
    g_autofree char *value = tokens_text(number->tokens, span.from, span.to);
    g_assert_cmpstr(value, ==, "-1.5e-3");
    g_autoptr(GPtrArray) columns = element_columns(definition->elements->pdata[3], NULL);
    g_assert_cmpuint(columns->len, ==, 2);
    g_assert_cmpstr(columns->pdata[0], ==, "n");
    g_assert_cmpstr(columns->pdata[1], ==, "");
}

static void test_edits(void)
{
    g_autoptr(Definition) definition = definition_parse(TABLE, NULL);
    element_drop(definition->elements->pdata[3]);
    element_rename(definition->elements->pdata[4], "a`b");
    element_drop(definition->elements->pdata[5]);
    g_autofree char *sql = definition_print(definition, "CREATE TABLE u");
    g_assert_cmpstr(sql, ==,
                    "CREATE TABLE u (\n"
                    "  `KEY` enum('a,b',')') DEFAULT ')' COMMENT 'DEFAULT 1, KEY (x)',\n"
                    "  `n` double DEFAULT -1.5e-3 INVISIBLE,\n"
                    "  PRIMARY KEY (`KEY`),\n"
                    "  CONSTRAINT `a``b` FOREIGN KEY (`n`) REFERENCES `p` (`id`)\n"
                    ") ENGINE=InnoDB COMMENT='PARTITION BY AUTO_INCREMENT=1'\n"
                    "PARTITION BY KEY () PARTITIONS 2");
}

static void test_refusals(void)
{
    static const char *const CASES[] = {"", "CREATE VIEW v AS (SELECT 1)", "CREATE TABLE t LIKE u",
                                        "CREATE TABLE t (a INT", "CREATE TABLE t (a INT))"};
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(definition_parse(CASES[i], &error));
        g_assert_nonnull(error);
    }
}

static void test_uses(void)
{
    static const char *const CASES[][2] = {
        {"select a.x from (a join d.b on a.x = f(1)), c where y in (select 1 from e)",
         "Qa Ta Td.b Qa Cf Tc Cin Te "},
        {"SELECT EXTRACT(DAY FROM d), 'FROM s' FROM t ORDER BY a, b", "CEXTRACT Tt "},
        {"INSERT IGNORE INTO t (a) VALUES (1) ON DUPLICATE KEY UPDATE a = 2", "Tt "},
        {"UPDATE t, u SET a = 1, b = 2; DELETE FROM v; CALL d.p", "Tt Tu Tv Cd.p "},
        {"DEFAULT nextval(`d`.`s`)", "Cnextval Td.s "},
        {"REFERENCES p (id) ON UPDATE CASCADE ON DELETE SET NULL", "Tp "},
        {"SELECT `d`.`t`.`c`, t.*", "Qd.t Qt "},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GPtrArray) tokens = tokens_scan(CASES[i][0], LEXING_PLAIN, NULL);
        g_autoptr(GPtrArray) uses = uses_find(tokens, 0);
        g_autoptr(GString) shown = g_string_new(NULL);
        FOR_EACH (const Use, use, uses)
            g_string_append_printf(shown, "%c%s%s%s ", "TCQ"[use->kind],
                                   use -> database ? use -> database : "", use->database ? "." : "",
                                   use->name);
        g_assert_cmpstr(shown->str, ==, CASES[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/definition/tokens", test_tokens);
    g_test_add_func("/definition/invalid-bytes", test_invalid_bytes_keep_their_value);
    g_test_add_func("/definition/parts", test_parts);
    g_test_add_func("/definition/edits", test_edits);
    g_test_add_func("/definition/refusals", test_refusals);
    g_test_add_func("/definition/uses", test_uses);
    return g_test_run();
}
