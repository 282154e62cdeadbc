#include "cli/inputs.h"

#include "analysis/files.h"
#include "analysis/reading.h"
#include "base/atomic_file.h"
#include "cli/report.h"

bool tr_inputs_add(tr_inputs *inputs, char *const *operands, uint32_t count,
                   const tr_arguments *arguments)
{
    const tr_load_options load = tr_load_options_of(arguments);
    bool all = true;
    for (uint32_t i = 0; i < count; i++) {
        tr_error error;
        const bool folder = tr_is_folder(operands[i]);
        inputs->several = folder || count > 1;
        if (folder ? tr_list_folder(operands[i], &load, &inputs->files, &error)
                   : tr_paths_add(&inputs->files, operands[i], &error))
            continue;
        if (folder && inputs->live)
            continue;
        tr_report(operands[i], "%s", error.message);
        all = false;
        inputs->incomplete = true;
        if (folder && !tr_paths_add(&inputs->unlisted, operands[i], &error))
            tr_report(operands[i], "%s", error.message);
    }
    return all;
}

void tr_inputs_clear(tr_inputs *inputs)
{
    tr_paths_clear(&inputs->files);
    tr_paths_clear(&inputs->unlisted);
}

bool tr_inputs_spare(const tr_inputs *inputs, const char *path)
{
    bool found = (inputs->analysis && tr_analysis_uses_file(inputs->analysis, path)) ||
                 (inputs->analysis_path && tr_same_input(path, inputs->analysis_path));
    for (uint32_t i = 0; !found && i < inputs->files.count; i++)
        found = tr_same_input(path, inputs->files.paths[i]);
    if (found)
        tr_report(path, "this is an input, and is not written over");
    return !found;
}
