#include "cli/image_output.h"

#include "cli/output.h"
#include "formats/write/image_file.h"

static bool fail(const tr_image_output *output, const tr_error *error)
{
    tr_report(output->path, "%s", error->message);
    return false;
}

bool tr_image_output_open(tr_image_output *output, const tr_arguments *arguments, const char *path,
                          const tr_inputs *inputs)
{
    *output = (tr_image_output){.path = path};
    if (!tr_inputs_spare(inputs, path))
        return false;
    tr_error error;
    if (tr_given(arguments, &tr_parameter_force) || tr_image_may_replace(path))
        output->file = tr_atomic_file_open(path, &error);
    else
        tr_error_set(
            &error, TR_ERROR_IO,
            "this is not an image that Transect made, so it is left as it is; give --force "
            "to replace it");
    return output->file || fail(output, &error);
}

bool tr_image_output_write(tr_image_output *output, const tr_image *image)
{
    tr_error error;
    const char *lost = tr_image_file_loses(output->path, &image->info);
    if (lost)
        tr_report(output->path, "note: %s", lost);
    output->written = tr_image_write(image, output->path, output->file, &error);
    return output->written || fail(output, &error);
}

bool tr_image_output_close(tr_image_output *output, bool keep)
{
    tr_error error;
    if (keep && output->written)
        return tr_atomic_file_commit(output->file, &error) || fail(output, &error);
    tr_atomic_file_abandon(output->file);
    return true;
}
