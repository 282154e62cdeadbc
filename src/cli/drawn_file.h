/* What `picture` and --report share: the module that draws, and the file that it draws into. */
#pragma once

#include "base/atomic_file.h"
#include "cli/inputs.h"
#include "render/drawing.h"

/* {0} is closed. */
typedef struct {
    const tr_drawing *drawing;
    const char *path;
    tr_atomic_file *file;
} tr_drawn_file;

/* Both report their own failures. It replaces no input, and without `force` no file but one of our
 * own drawings. `purpose` is as in tr_module_load(). */
bool tr_drawn_file_open(tr_drawn_file *self, const char *path, const char *purpose, bool force,
                        const tr_inputs *inputs);

/* Commits the bytes. With NULL, it leaves any old file as it is and is false. */
bool tr_drawn_file_close(tr_drawn_file *self, const tr_text *bytes);
