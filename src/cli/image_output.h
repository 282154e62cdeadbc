/* Where an image goes that a command makes: a file that is written whole or not at all. */
#pragma once

#include "base/atomic_file.h"
#include "cli/inputs.h"

/* {0} is closed. */
typedef struct {
    const char *path;
    tr_atomic_file *file;
    bool written;
} tr_image_output;

/* These report their own failures. `arguments` may have --force. */
bool tr_image_output_open(tr_image_output *output, const tr_arguments *arguments, const char *path,
                          const tr_inputs *inputs);
bool tr_image_output_write(tr_image_output *output, const tr_image *image);

/* An old file is replaced only if `keep`, and all of an image was written. */
bool tr_image_output_close(tr_image_output *output, bool keep);
