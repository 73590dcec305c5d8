/*
 * luhn.c: an example plug-in. It gives a number its Luhn check digit, so that a masked card number
 * still passes an application's checks.
 *
 *     cc -shared -fPIC -o luhn.so luhn.c
 *     ROWBOAT_PLUGIN_PATH=$PWD rowboat transformers luhn
 */
#include <rowboat-plugin.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    int replace;
} Luhn;

static const char *luhn_open(const char *const *arguments, void **state)
{
    Luhn *luhn = malloc(sizeof *luhn);
    if (!luhn)
        return "there is no memory left";
    luhn->replace = strcmp(arguments[0], "true") == 0;
    *state = luhn;
    return NULL;
}

static RowboatResult luhn_run(void *state, RowboatCall *call)
{
    const Luhn *luhn = state;
    size_t length = call->length - (luhn->replace && call->length > 0);
    unsigned sum = 0, count = 0;
    for (size_t i = length; i-- > 0;) {
        char c = call->data[i];
        if (c == ' ' || c == '-')
            continue;
        if (c < '0' || c > '9') {
            call->why = "the value has more than digits, spaces and hyphens";
            return ROWBOAT_REJECT;
        }
        unsigned digit = (unsigned)(c - '0') * (count++ % 2 ? 1 : 2);
        sum = (sum + digit / 10 + digit % 10) % 10;
    }
    char check = (char)('0' + (10 - sum) % 10);
    call->append(call, call->data, count ? length : call->length);
    if (count)
        call->append(call, &check, 1);
    return ROWBOAT_VALUE;
}

static const RowboatParameter REPLACE = {
    .name = "replace",
    .help = "put it in place of the last digit, and not after it",
    .type = ROWBOAT_FLAG,
    .fallback = "false",
};

static const RowboatParameter *const PARAMETERS[] = {&REPLACE, NULL};

static const RowboatTransformer LUHN = {
    .name = "luhn",
    .summary = "give a number its Luhn check digit",
    .help = "Adds the check digit that card numbers end with. Spaces and hyphens are passed over.",
    .example = "luhn: {replace: true}",
    .parameters = PARAMETERS,
    .flags = ROWBOAT_REPEATABLE,
    .open = luhn_open,
    .run = luhn_run,
    .close = free,
};

static const RowboatTransformer *const TRANSFORMERS[] = {&LUHN, NULL};

const RowboatPlugin rowboat_plugin = {ROWBOAT_PLUGIN_VERSION, TRANSFORMERS};
