/* A parameter is declared once, and parsing, printing, help, JSON and the saved form all follow
 * from that declaration. An argument is a value that was given for one. */
#pragma once

#include "base/text.h"

#include <stdatomic.h>
#include <stdint.h>

typedef enum {
    TR_PARAMETER_SWITCH,
    TR_PARAMETER_CHOICE,  /* one of the words in `value`, which has | between them */
    TR_PARAMETER_NUMBERS, /* one, or several with commas between them */
    TR_PARAMETER_TEXT,
    TR_PARAMETER_PATH, /* a saved analysis holds it relative to itself */
} tr_parameter_kind;

typedef struct tr_parameter tr_parameter;
typedef struct tr_argument tr_argument;
typedef struct tr_arguments tr_arguments;

struct tr_parameter {
    const char *name; /* the option without its dashes; in JSON, with _ for - */
    tr_parameter_kind kind;
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
    const char *expected; /* for errors; NULL if `value` says it all */
    const char *usual;    /* its default, if that is the same for every image */

    /* Numbers. With both counts 0 there is exactly one, and with both bounds 0 any will do. */
    uint32_t least, most;
    double low, high;
    bool whole;

    /* Optional: refuses what the fields above let through. It may append a tidier spelling of text
     * to `tidy`. Unless it fills `error`, the user is told what was expected. */
    bool (*check)(const tr_argument *argument, tr_text *tidy, tr_error *error);
    bool may_be_number; /* text that JSON holds as a number, if it is one */

    /* How often it may be given; with 0, a later one takes the place of an earlier. Parameters that
     * share a `list` keep their order among each other. */
    uint32_t repeats;
    const char *list;
    bool takes_name;         /* as NAME=VALUE */
    const char *name_option; /* or from this option, given after it */
    const char *name_help;

    /* Paths. `load` reads the file, as the other arguments say, and `release` frees what it gave.
     */
    const char *keyword; /* a value that is no path */
    void *(*load)(const char *path, const tr_arguments *others, tr_error *error);
    void (*release)(void *content);
};

/* Immutable once it is shared, and reference-counted. */
struct tr_argument {
    const tr_parameter *parameter;
    char *text; /* the one spelling of this value */
    char *name; /* or NULL */
    size_t count;
    double *numbers; /* a switch has 0 or 1, and a choice the index of its word */
    void *content;   /* what a path's file holds; NULL until it has been loaded */
    uint64_t id;     /* never reused, so it can key a cache */
    atomic_uint references;
};

/* A switch takes "true" or "false". `name` may be NULL. A value that will not do is
 * TR_ERROR_USAGE, with a message such as "needs a number, not 'x'" that follows the option. */
tr_argument *tr_argument_parse(const tr_parameter *parameter, const char *text, const char *name,
                               tr_error *error);

/* The same path with what its file holds. It takes `content` over, also on failure. */
tr_argument *tr_argument_with_content(const tr_argument *argument, void *content, tr_error *error);

/* Both accept NULL, and may be called from any thread. */
tr_argument *tr_argument_ref(tr_argument *argument);
void tr_argument_unref(tr_argument *argument);

/* Whether it names a file, and is not its parameter's keyword. */
bool tr_argument_is_file(const tr_argument *argument);

/* The one of that name in a list that ends in NULL, or NULL. */
const tr_parameter *tr_parameter_find(const tr_parameter *const *list, const char *name);

/* Appends word number `index` of a choice. False past the last. */
bool tr_parameter_choice(const tr_parameter *parameter, uint32_t index, tr_text *out);

/* A `check` for two numbers, of which the first must be the lower. */
bool tr_check_rising(const tr_argument *argument, tr_text *tidy, tr_error *error);
