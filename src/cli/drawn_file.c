#include "cli/drawn_file.h"

#include "base/module.h"
#include "cli/report.h"

bool tr_drawn_file_open(tr_drawn_file *self, const char *path, const char *purpose, bool force,
                        const tr_inputs *inputs)
{
    tr_error error;
    if (!tr_inputs_spare(inputs, path))
        return false;
    *self = (tr_drawn_file){tr_module_load("drawing", purpose, &error), path, NULL};
    if (self->drawing && !force && !self->drawing->may_replace(path))
        tr_error_set(&error, TR_ERROR_IO,
                     "Transect did not draw this, so it is left as it is; give --force to replace "
                     "it");
    else if (self->drawing)
        self->file = tr_atomic_file_open(path, &error);
    if (!self->file)
        tr_report(path, "%s", error.message);
    return self->file != NULL;
}

bool tr_drawn_file_close(tr_drawn_file *self, const tr_text *bytes)
{
    tr_error error;
    bool done = bytes && tr_atomic_file_write(self->file, bytes->data, bytes->length, &error);
    if (done)
        done = tr_atomic_file_commit(self->file, &error);
    else
        tr_atomic_file_abandon(self->file);
    if (bytes && !done)
        tr_report(self->path, "%s", error.message);
    self->file = NULL;
    return done;
}
