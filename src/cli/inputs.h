/* The files that a command reads. */
#pragma once

#include "analysis/analysis.h"
#include "sources/folder.h"

/* {0} is none. */
typedef struct {
    tr_paths files;
    bool several;                /* were asked for, however many there are */
    const char *live;            /* the camera, or the watched file or folder; or NULL */
    bool incomplete;             /* an operand could not be listed */
    tr_paths unlisted;           /* the folders among those operands */
    const tr_analysis *analysis; /* or NULL; it names more */
    const char *analysis_path;   /* or NULL */
} tr_inputs;

/* Adds the operands to the files, each folder as its images. It reports a folder that has none, and
 * is then false, but adds the others; a watched one may still get some. */
bool tr_inputs_add(tr_inputs *inputs, char *const *operands, uint32_t count,
                   const tr_arguments *arguments);
void tr_inputs_clear(tr_inputs *inputs);

/* Reports it, and is false, if `path` leads to one of them. */
bool tr_inputs_spare(const tr_inputs *inputs, const char *path);
