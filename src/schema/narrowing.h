/* narrowing.h: what a column may not hold of another, judged by their types alone. */
#ifndef ROWBOAT_NARROWING_H
#define ROWBOAT_NARROWING_H

#include "schema/table.h"

/* The values of `from` that `to` cannot hold, as in "longer values", or NULL when it holds all. */
const char *narrowing_find(const Column *from, const Column *to);

/* The most characters in one of its values, as text. */
guint64 narrowing_most_characters(const Column *column);

/* Whether the character set of `to` may lack characters that `from` has. */
bool narrowing_of_charset(const Column *from, const Column *to);

#endif
