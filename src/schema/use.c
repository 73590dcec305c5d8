/*
 * Not a parser: the keyword before a name says what it is. That holds for the text that servers
 * print and for ordinary routines, in every dialect and version.
 */
#include "schema/use.h"

#include "base/list.h"

/* What is known at one depth of parentheses. */
typedef struct {
    bool query;   /* a FROM brings tables here, unlike that of EXTRACT or TRIM */
    bool listing; /* a comma brings another table */
} Level;

typedef struct {
    const GPtrArray *tokens;
    GPtrArray *uses;
    GArray *outer; /* Level */
    Level level;
    bool expecting; /* the next name is of this kind: */
    UseKind expected;
} Scan;

static void use_free(Use *use)
{
    g_free(use->name);
    g_free(use->database);
    g_free(use);
}

static void expect(Scan *scan, bool expecting, UseKind kind)
{
    scan->expecting = expecting;
    scan->expected = kind;
}

static void read_symbol(Scan *scan, guint at)
{
    const GPtrArray *tokens = scan->tokens;
    if (tokens_match(tokens, at, "(")) {
        g_array_append_val(scan->outer, scan->level);
        scan->level = (Level){.listing = scan->expecting};
        if (tokens_among(tokens, at - 1, "NEXTVAL LASTVAL SETVAL"))
            expect(scan, true, USE_TABLE);
        return;
    }
    if (tokens_match(tokens, at, ")") && scan->outer->len > 0) {
        scan->level = g_array_index(scan->outer, Level, scan->outer->len - 1);
        g_array_set_size(scan->outer, scan->outer->len - 1);
    } else if (tokens_match(tokens, at, ";")) {
        scan->level = (Level){0};
    }
    expect(scan, scan->level.listing && tokens_match(tokens, at, ","), USE_TABLE);
}

/* False when the word is none of the keywords that matter. */
static bool read_keyword(Scan *scan, guint at)
{
    const GPtrArray *tokens = scan->tokens;
    bool called = tokens_match(tokens, at + 1, "(");
    bool updates =
        tokens_match(tokens, at, "UPDATE") && !tokens_among(tokens, at - 1, "KEY FOR ON");
    if (updates || (scan->level.query && tokens_match(tokens, at, "FROM"))) {
        scan->level.listing = true;
        expect(scan, true, USE_TABLE);
    } else if (tokens_among(tokens, at, "JOIN TABLE REFERENCES") ||
               (scan->level.listing && tokens_match(tokens, at, "STRAIGHT_JOIN")) ||
               (!called && tokens_among(tokens, at, "INSERT REPLACE TRUNCATE")) ||
               (at > 0 && tokens_match(tokens, at - 1, "VALUE FOR"))) {
        expect(scan, true, USE_TABLE);
    } else if (tokens_match(tokens, at, "CALL")) {
        expect(scan, true, USE_CALL);
    } else if (tokens_among(tokens, at,
                            "SELECT DELETE WITH WHERE SET GROUP ORDER HAVING LIMIT "
                            "WINDOW VALUES UPDATE")) {
        scan->level.query |= tokens_among(tokens, at, "SELECT DELETE");
        scan->level.listing = scan->expecting = false;
    } else if (tokens_match(tokens, at, "INTO")) {
        scan->level.listing = false;
    } else {
        return scan->expecting && tokens_among(tokens, at,
                                               "IGNORE LOW_PRIORITY HIGH_PRIORITY "
                                               "DELAYED IF NOT EXISTS LATERAL");
    }
    return true;
}

static bool is_name(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_WORD;
}

/* Reads a name with its dots, and returns the place of its last part. */
static guint read_name(Scan *scan, guint at)
{
    const GPtrArray *tokens = scan->tokens;
    guint last = at;
    while (tokens_match(tokens, last + 1, ".") &&
           (is_name(token_at(tokens, last + 2)) || tokens_match(tokens, last + 2, "*")))
        last += 2;
    UseKind kind = tokens_match(tokens, last + 1, "(") ? USE_CALL : USE_QUALIFIER;
    if (scan->expecting)
        kind = scan->expected;
    scan->expecting = false;
    if (kind == USE_QUALIFIER && last == at)
        return last;

    guint name_at = kind == USE_QUALIFIER ? last - 2 : last;
    if (!is_name(token_at(tokens, name_at)))
        return last;
    Use *use = g_new(Use, 1);
    *use = (Use){kind, name_at, token_name(token_at(tokens, name_at)),
                 name_at > at ? token_name(token_at(tokens, name_at - 2)) : NULL};
    g_ptr_array_add(scan->uses, use);
    return last;
}

GPtrArray *uses_find(const GPtrArray *tokens, guint from)
{
    g_autoptr(GArray) outer = g_array_new(FALSE, FALSE, sizeof(Level));
    Scan scan = {.tokens = tokens, .uses = list_new(use_free), .outer = outer};
    for (guint at = from; at < tokens->len; at++) {
        const Token *token = token_at(tokens, at);
        if (token->kind == TOKEN_SYMBOL)
            read_symbol(&scan, at);
        else if (is_name(token) && (tokens_match(tokens, at + 1, ".") || !read_keyword(&scan, at)))
            at = read_name(&scan, at);
    }
    return scan.uses;
}
