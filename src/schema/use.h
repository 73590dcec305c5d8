/* use.h: where a statement names tables, sequences and routines. */
#ifndef ROWBOAT_USE_H
#define ROWBOAT_USE_H

#include "schema/token.h"

typedef enum {
    USE_TABLE,     /* a table, view or sequence */
    USE_CALL,      /* a procedure, or any word before parentheses, as a function is */
    USE_QUALIFIER, /* what stands before a dot elsewhere: a table, an alias or a database */
} UseKind;

typedef struct {
    UseKind kind;
    guint at; /* the token of the name; that of its database is two before */
    char *name;
    char *database; /* NULL when it is not qualified */
} Use;

/* Use, in order, from the token at `from` on. */
GPtrArray *uses_find(const GPtrArray *tokens, guint from);

#endif
