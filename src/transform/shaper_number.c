/*
 * Numbers are given once the rest of a batch is shaped. By then it is known just how many are
 * needed, and rows that are dropped or fail take none, so that no gaps arise.
 */
#include "transform/shaper_private.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"

/* The cells of shaper_numbers, for each sequence. */
enum { HELD_COLUMN, HELD_INPUT, HELD_NUMBER, HELD_CELLS };

typedef struct {
    Demand demand; /* first, so that a Tally can be passed as one */
    Cell input;
    guint used;
} Tally;

static gint64 *number_of(const Slot *slot, guint row)
{
    return &g_array_index(slot->numbers, gint64, row);
}

void shaper_keep(Shaper *shaper, guint row, guint place, Cell value)
{
    const Slot *slot = g_array_index(shaper->taps, Tap, place).slot;
    shaper_put(shaper, row, slot, value);
    if (slot->inputs)
        batch_set(slot->inputs, row, 0, CELL_NULL);
}

void shaper_restore(Shaper *shaper, guint row, GBytes *numbers)
{
    g_autoptr(Batch) held = batch_new(HELD_CELLS);
    if (!batch_unpack(held, numbers))
        return;
    FOR_EACH (const Slot, slot, shaper->counting)
        for (guint i = 0; i < held->rows; i++) {
            g_autofree char *number = cell_dup(batch_cell(held, i, HELD_NUMBER));
            if (number && cell_equal(batch_cell(held, i, HELD_COLUMN), cell_of(slot->column->to)) &&
                cell_equal(batch_cell(held, i, HELD_INPUT), batch_cell(slot->inputs, row, 0)))
                *number_of(slot, row) = g_ascii_strtoll(number, NULL, 10);
        }
}

GBytes *shaper_numbers(const Shaper *shaper, guint row)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    FOR_EACH (const Slot, slot, shaper->counting) {
        if (*number_of(slot, row) == NO_NUMBER)
            continue;
        g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, *number_of(slot, row));
        cell_pack(packed, cell_of(slot->column->to));
        cell_pack(packed, batch_cell(slot->inputs, row, 0));
        cell_pack(packed, cell_of(number));
    }
    return packed->len ? g_bytes_new(packed->str, packed->len) : NULL;
}

static void tally_free(Tally *tally)
{
    g_bytes_unref(tally->demand.input);
    g_array_unref(tally->demand.numbers);
    g_free(tally);
}

static Tally *tally_new(const Slot *slot, Cell input)
{
    Tally *tally = g_new(Tally, 1);
    *tally = (Tally){.demand = {.name = slot->sequence,
                                .input = g_bytes_new(input.data, input.length),
                                .start = chain_traits(slot->chain)->counter->start,
                                .numbers = g_array_new(FALSE, FALSE, sizeof(gint64))},
                     .input = input};
    return tally;
}

static bool draw_numbers(Slot *slot, Issuer issue, void *data, GError **error)
{
    g_autoptr(GPtrArray) tallies = list_new(tally_free);
    g_autoptr(GHashTable) by_input = cell_table_new(NULL);
    Tally **of_row = g_new0(Tally *, slot->inputs->rows);
    for (guint row = 0; row < slot->inputs->rows; row++) {
        Cell input = batch_cell(slot->inputs, row, 0);
        if (input.null || *number_of(slot, row) != NO_NUMBER)
            continue;
        Tally *tally = g_hash_table_lookup(by_input, &input);
        if (!tally) {
            tally = tally_new(slot, input);
            g_ptr_array_add(tallies, tally);
            g_hash_table_insert(by_input, &tally->input, tally);
        }
        tally->demand.count++;
        of_row[row] = tally;
    }
    bool issued = tallies->len == 0 || issue(tallies, data, error);
    for (guint row = 0; issued && row < slot->inputs->rows; row++)
        if (of_row[row])
            *number_of(slot, row) =
                g_array_index(of_row[row]->demand.numbers, gint64, of_row[row]->used++);
    g_free(of_row);
    return issued;
}

static bool finish_chains(Shaper *shaper, Slot *slot, bool *failed, GError **error)
{
    gint64 last = chain_traits(slot->chain)->counter->last;
    for (guint row = 0; row < slot->inputs->rows; row++) {
        Cell value = batch_cell(slot->inputs, row, 0);
        if (value.null || failed[row])
            continue;
        if (*number_of(slot, row) > last)
            return fail(error, ERROR_FAILED,
                        "the sequence of column %s has overflowed: its width has room for no "
                        "number above %s; raise `width` in the profile, and resume with --reload",
                        slot->column->to, text_count(last).text);
        shaper_revisit(shaper, row);
        ChainEnd end = chain_count(slot->chain, &value, *number_of(slot, row), &shaper->row);
        failed[row] = end != CHAIN_DONE;
        if (failed[row])
            shaper_fail(shaper, row, slot,
                        end == CHAIN_DROPS
                            ? "a filter after the sequence would lose a number; put it before"
                            : chain_failure(slot->chain));
        else
            shaper_put(shaper, row, slot, value);
    }
    return true;
}

bool shaper_number(Shaper *shaper, Issuer issue, void *data, GError **error)
{
    if (shaper->counting->len == 0)
        return true;
    bool *failed = g_new0(bool, shaper->batch->rows + 1), done = true;
    FOR_EACH (Slot, slot, shaper->counting)
        done = done && draw_numbers(slot, issue, data, error) &&
               finish_chains(shaper, slot, failed, error);
    g_free(failed);
    return done;
}
