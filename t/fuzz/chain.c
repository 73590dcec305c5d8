/* Any chain is refused or runs, on any kind of column, and its results are as its traits say. */
#include "t/unit/transform.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Code and patterns may use up their limits on purpose, which only makes the run slow. */
static bool is_slow(const Rig *rig)
{
    const char *failure = chain_failure(rig->chain);
    return strstr(failure, "for one row") || strstr(failure, "too much work");
}

/* The first line is a value, and the rest is the chain. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const TYPES[] = {"text",     "varchar(30)", "decimal(9,2)", "bigint",
                                        "datetime", "blob",        "new",          NULL};
    const char *text = (const char *)data, *end = memchr(text, '\n', size);
    g_autoptr(Node) list =
        end ? document_parse(end + 1, size - (size_t)(end + 1 - text), NULL) : NULL;
    g_setenv("KEY", "secret", FALSE);
    for (gsize i = 0; list && i < G_N_ELEMENTS(TYPES); i++) {
        g_autoptr(Rig) rig = rig_of_list(list, TYPES[i]);
        if (!rig->chain)
            continue;
        Cell null = CELL_NULL, value = {text, (gsize)(end - text), false};
        const Outline *input = &rig->input;
        rig_run_cell(rig, &null);
        if (TYPES[i] && !input->absent && (input->kind == VALUES_BYTES || chars_valid(value)) &&
            (input->most < 0 || chars_count(value) <= input->most))
            rig_run_cell(rig, &value);
        if (is_slow(rig))
            return -1;
    }
    return 0;
}
