#include "schema/declaration.h"

#include "base/error.h"
#include "base/list.h"
#include "schema/collation.h"
#include "schema/token.h"

#include <string.h>

/* The longer of two that start alike comes first. */
static const char *const SYNONYMS[][2] = {
    {"INTEGER", "int"},     {"BOOLEAN", "tinyint(1)"},
    {"BOOL", "tinyint(1)"}, {"NUMERIC", "decimal"},
    {"DEC", "decimal"},     {"DOUBLE PRECISION", "double"},
    {"REAL", "double"},     {"CHARACTER VARYING", "varchar"},
    {"CHARACTER", "char"},
};

static const char *find_fault(const GPtrArray *tokens)
{
    FOR_EACH (const Token, token, tokens)
        if (token->kind == TOKEN_VERSION || token->space[strspn(token->space, " \t\r\n")])
            return "it has a comment";
    if (token_at(tokens, 0)->kind != TOKEN_WORD)
        return "it does not start with a type";
    if (!tokens_balanced(tokens))
        return "its parentheses do not pair up, as when a comma ends it within { }";
    if (tokens_find(tokens, 0, ",") >= 0 || tokens_find(tokens, 0, ";") >= 0)
        return "it goes on after one column";
    return NULL;
}

GPtrArray *declaration_scan(const char *text, GError **error)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    g_autoptr(GPtrArray) tokens = tokens_scan(stripped, LEXING_PLAIN, error);
    const char *fault = tokens ? find_fault(tokens) : NULL;
    if (fault)
        fail(error, ERROR_REFUSED, "%s; write it as in CREATE TABLE, in quotes: \"DECIMAL(12,2)\"",
             fault);
    if (!tokens || fault)
        return NULL;
    for (guint i = 0; i < G_N_ELEMENTS(SYNONYMS); i++) {
        guint count = tokens_match(tokens, 0, SYNONYMS[i][0]);
        if (count)
            tokens_replace(tokens, 0, count, SYNONYMS[i][1]);
    }
    return g_steal_pointer(&tokens);
}

guint declaration_after_type(const GPtrArray *tokens, guint at)
{
    at = tokens_match(tokens, at + 1, "(") ? tokens_skip(tokens, at + 1) : at + 1;
    while (tokens_among(tokens, at, "SIGNED UNSIGNED ZEROFILL"))
        at++;
    return at;
}

static char *spell_type(const GPtrArray *tokens)
{
    GString *type = g_string_new(NULL);
    for (guint at = 0; at < declaration_after_type(tokens, 0); at++) {
        const Token *token = token_at(tokens, at);
        g_autofree char *word = g_ascii_strdown(token->text, -1);
        if (tokens_among(tokens, at, "SIGNED UNSIGNED ZEROFILL"))
            g_string_append_c(type, ' ');
        g_string_append(type, token->kind == TOKEN_WORD ? word : token->text);
    }
    return g_string_free(type, FALSE);
}

/* The character set that it names, by itself or through a collation, or NULL. */
static char *named_charset(const GPtrArray *tokens)
{
    static const char *const PATTERNS[] = {"CHARACTER SET ?", "CHARSET ?", "COLLATE ?"};
    for (guint i = 0; i < G_N_ELEMENTS(PATTERNS); i++) {
        int at = tokens_find(tokens, 1, PATTERNS[i]);
        if (at < 0)
            continue;
        guint last = (guint)at + tokens_match(tokens, (guint)at, PATTERNS[i]) - 1;
        g_autofree char *name = g_ascii_strdown(token_at(tokens, last)->text, -1);
        return collation_charset(g_strstrip(g_strdelimit(name, "`'\"", ' ')));
    }
    return NULL;
}

bool declaration_says(const GPtrArray *tokens, const char *pattern)
{
    return tokens_find(tokens, 1, pattern) >= 0;
}

static void choose_charset(Column *column, const GPtrArray *tokens, const Column *before,
                           const char *collation)
{
    if (column->class != TYPE_TEXT && column->class != TYPE_ENUM && column->class != TYPE_SET)
        return;
    column->charset = named_charset(tokens);
    if (column->charset)
        return;
    column->collation = before ? g_strdup(before->collation) : NULL;
    collation = column->collation ? column->collation : collation;
    column->charset = collation_charset(collation ? collation : "utf8mb4");
}

Column *declaration_column(const char *name, const char *text, const Column *before,
                           const char *collation, GError **error)
{
    g_autoptr(GPtrArray) tokens = declaration_scan(text, error);
    if (!tokens)
        return NULL;
    g_autofree char *type = spell_type(tokens);
    Column *column = column_new(name, type, NULL);
    choose_charset(column, tokens, before, collation);
    column->nullable = !declaration_says(tokens, "NOT NULL") &&
                       !declaration_says(tokens, "PRIMARY KEY") &&
                       (declaration_says(tokens, "NULL") || !before || before->nullable);
    column->invisible = before && before->invisible;
    column->auto_increment = declaration_says(tokens, "AUTO_INCREMENT") ||
                             (before && before->auto_increment && column->class == TYPE_INTEGER);
    if (declaration_says(tokens, "AS (")) {
        column->generated =
            declaration_says(tokens, "STORED") ? GENERATED_STORED : GENERATED_VIRTUAL;
    } else if (before) {
        column->generated = before->generated;
        column->expression = g_strdup(before->expression);
    }
    column->has_default =
        column->nullable || column->auto_increment || declaration_says(tokens, "DEFAULT");
    return column;
}
