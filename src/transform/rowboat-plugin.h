/*
 * rowboat-plugin.h: add transformers to rowboat. rowboat-transformers(7) has a whole example.
 *
 * A plug-in is a shared object that defines `rowboat_plugin`, and links with nothing of rowboat's.
 * Later versions only add members to the ends of these structs, flags and results, and go on
 * loading plug-ins that were built for earlier ones.
 */
#ifndef ROWBOAT_PLUGIN_H
#define ROWBOAT_PLUGIN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROWBOAT_PLUGIN_VERSION 1

typedef enum {
    ROWBOAT_TEXT,
    ROWBOAT_INTEGER, /* digits, from 0 to 2^63 - 1 */
    ROWBOAT_FLAG,    /* arrives as "true" or "false" */
    ROWBOAT_KEY      /* the profile names an environment variable, and its value arrives */
} RowboatType;

typedef struct {
    const char *name; /* lower-case letters, digits and _ */
    const char *help; /* one line */
    RowboatType type;
    int required;
    const char *fallback; /* its default, or NULL */
} RowboatParameter;

/* One value on its way through. */
typedef struct RowboatCall RowboatCall;
struct RowboatCall {
    const char *data; /* UTF-8 unless `binary`, and not NUL-terminated; NULL for NULL */
    size_t length;
    int binary; /* the column holds bytes, and so may the result */
    /* Copies bytes to the end of the result, which starts empty. */
    void (*append)(RowboatCall *call, const char *data, size_t length);
    /* Set it for ROWBOAT_REJECT. It must outlive the call, and is logged: put no value in it. */
    const char *why;
};

typedef enum {
    ROWBOAT_VALUE, /* what was appended is the new value */
    ROWBOAT_NULL,
    ROWBOAT_DROP, /* filter the row out; needs ROWBOAT_DROPS */
    ROWBOAT_REJECT
} RowboatResult;

enum {
    ROWBOAT_REPEATABLE = 1,  /* the same value always gives the same result, so verify checks it */
    ROWBOAT_TAKES_NULL = 2,  /* else NULL stays NULL, and `run` is not called */
    ROWBOAT_TAKES_BYTES = 4, /* else a binary column is refused */
    ROWBOAT_DROPS = 8,       /* it may drop rows */
    ROWBOAT_DISGUISES = 16   /* it hides values, so logs are not to show the column's */
};

typedef struct {
    const char *name;           /* lower-case letters, digits and _ */
    const char *summary;        /* one line */
    const char *help, *example; /* a paragraph and an item of a chain; optional */
    /* Then NULL; optional. The short form `name: VALUE` fills the first. */
    const RowboatParameter *const *parameters;
    unsigned flags;

    /*
     * Optional. Makes the state of one use, from an argument for each parameter: NULL where there
     * is none, and valid until `close`. Returns NULL, or a lasting text that says what is wrong.
     * Many states are in use at once, each by one thread at a time.
     */
    const char *(*open)(const char *const *arguments, void **state);
    RowboatResult (*run)(void *state, RowboatCall *call);
    void (*close)(void *state); /* optional; not called after an `open` that failed */
} RowboatTransformer;

typedef struct {
    unsigned version;                              /* ROWBOAT_PLUGIN_VERSION */
    const RowboatTransformer *const *transformers; /* then NULL */
} RowboatPlugin;

extern __attribute__((visibility("default"))) const RowboatPlugin rowboat_plugin;

#ifdef __cplusplus
}
#endif

#endif
