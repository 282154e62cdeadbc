/* The text of the kernels, embedded at build time. */
#pragma once

typedef struct {
    const char *name;
    const char *text;
} tr_cl_source;

/* Ends with a NULL name. */
extern const tr_cl_source tr_cl_sources[];
