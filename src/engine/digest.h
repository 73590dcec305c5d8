/* digest.h: hashes of rows that come out the same on both sides when the values are the same. */
#ifndef ROWBOAT_DIGEST_H
#define ROWBOAT_DIGEST_H

#include "connector/source.h"
#include "schema/mapping.h"
#include "store/scratch.h"

#include <xxhash.h>

/* How the two sides of a table are read in order to compare them. It borrows the mapping. */
typedef struct {
    const Mapping *mapping;
    guint count;               /* of the pairs that are compared */
    GPtrArray *columns[SIDES]; /* const Column: those pairs, then the key's again, unconverted */
    GArray *as_utf8;           /* bool, for each of those */
    GArray *key;               /* guint: the key's places among the pairs; empty for no key */
    GString *left_out;         /* for people: the columns that are not compared, and why */
} Comparison;

Comparison *comparison_new(const Mapping *mapping);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Of one side, with no condition and no split. Without with_key it stops after the pairs. */
Reading comparison_reading(const Comparison *comparison, Side side, bool with_key);

/* The hashes of the row that was taken last. With no key, the whole row is its key. */
typedef struct {
    const Comparison *comparison;
    Side side;
    XXH128_hash_t row, key;
    GString *form, *key_form;
    gsize *starts; /* of each pair's value in `form`, and then its end */
} Digest;

Digest *digest_new(const Comparison *comparison, Side side);
void digest_free(Digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_free)

void digest_take(Digest *digest, const Batch *batch, guint row);

/* Keeps the row that was taken last, from a batch that was read with its key, for matching. */
bool digest_keep(const Digest *digest, const Batch *batch, guint row, Scratch *scratch,
                 gint64 table, GError **error);

/* "price, note": the columns in which the two rows under a key differ. */
char *comparison_changed_columns(const Comparison *comparison, const Mismatch *mismatch);

#endif
