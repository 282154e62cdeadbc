#pragma once

#include "cli/options.h"

typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* what help calls its value; NULL for a switch */
    uint32_t group;
    /* False if the value will not do; the parser then says that `expected` was. */
    bool (*apply)(tr_options *options, const char *value);
    const char *expected; /* NULL if `value` says it all */
    const char *help;
} tr_option;

/* In the order of the help, and ending with a NULL name. */
extern const tr_option tr_option_table[];
