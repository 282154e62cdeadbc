#include "cli/outputs.h"

#include "analysis/camera_parameters.h"
#include "base/memory.h"
#include "formats/write/image_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool name_file(tr_outputs *outputs, const char *folder, const char *stem, const char *suffix,
                      tr_error *error)
{
    char name[256];
    snprintf(name, sizeof name, "%s.%s", stem, suffix);
    char *path = tr_path_in(folder, name, error);
    const bool done = path && tr_paths_add(&outputs->paths, path, error);
    free(path);
    return done;
}

static bool name_files(tr_outputs *outputs, const char *folder, tr_table_format format,
                       tr_error *error)
{
    static const char *const suffixes[] = {"csv", "json", "txt"};
    if (mkdir(folder, 0777) == 0)
        outputs->made_folder = folder;
    else if (errno != EEXIST)
        return tr_fail_errno(error, "cannot make the folder");
    else if (!tr_is_folder(folder))
        return tr_fail(error, TR_ERROR_IO, "this is a file, and several tables need a folder");
    bool done = true;
    for (uint32_t i = 0; done && i < outputs->analysis->count; i++) {
        const tr_measurement *each = &outputs->analysis->measurements[i];
        done = name_file(outputs, folder, each->name, suffixes[format], error) &&
               (!tr_operation_makes_image(each->operation) ||
                name_file(outputs, folder, each->name, "tif", error));
    }
    return done;
}

static bool open_in_folder(tr_outputs *outputs, const tr_arguments *arguments,
                           const tr_inputs *inputs)
{
    const char *folder = tr_output_path(arguments);
    tr_error error;
    if (!name_files(outputs, folder, tr_output_style(arguments, folder).format, &error)) {
        tr_report(folder, "%s", error.message);
        return false;
    }
    char *const *path = outputs->paths.paths;
    for (uint32_t i = 0; i < outputs->analysis->count; i++)
        if (!tr_output_open(&outputs->each[outputs->opened++], arguments, *path++, inputs) ||
            (tr_operation_makes_image(outputs->analysis->measurements[i].operation) &&
             !tr_image_output_open(&outputs->each[i].image, arguments, *path++, inputs)))
            return false;
    return true;
}

/* The name of the first measurement that makes an image, or NULL. */
static const char *first_image(const tr_analysis *analysis)
{
    for (uint32_t i = 0; i < analysis->count; i++)
        if (tr_operation_makes_image(analysis->measurements[i].operation))
            return analysis->measurements[i].name;
    return NULL;
}

static tr_exit refuse_several(const tr_analysis *analysis)
{
    tr_text names = {0};
    for (uint32_t i = 0; i < analysis->count; i++)
        tr_text_printf(&names, "%s%s", i ? ", " : "", analysis->measurements[i].name);
    tr_report_usage(
        "run",
        "CSV holds one table, and the analysis has %u (%s); give --only NAME, -o FOLDER or "
        "--format json",
        analysis->count, names.data ? names.data : "");
    tr_text_clear(&names);
    return TR_EXIT_USAGE;
}

tr_exit tr_outputs_open(tr_outputs *outputs, const char *command, const tr_arguments *arguments,
                        const tr_inputs *inputs)
{
    const tr_analysis *analysis = outputs->analysis = inputs->analysis;
    const char *path = tr_output_path(arguments);
    const tr_table_format format = tr_output_style(arguments, path).format;
    const bool several = analysis->count > 1;
    const bool names_folder =
        path && inputs->analysis_path && (tr_is_folder(path) || path[strlen(path) - 1] == '/');
    const char *image = first_image(analysis);
    if (image && tr_output_is_log(arguments))
        return tr_report_usage(command, "%s makes an image, which cannot go to a --log", image);
    if (image && several && !path)
        return tr_report_usage(command, "%s makes an image; give -o FOLDER, or --only NAME", image);
    if (image && !several && !names_folder && !(path && tr_names_image_file(path)))
        return tr_report_usage(command, "%s needs -o IMAGE, named .tif, .fits or .npy", image);
    const bool placeless = several && !path && format == TR_FORMAT_CSV;
    if (placeless && !outputs->are_optional)
        return refuse_several(analysis);
    const bool endless = inputs->live && !tr_given(arguments, &tr_parameter_count);
    if (several && endless && format != TR_FORMAT_CSV && !(path && tr_is_folder(path)))
        return tr_report_usage("run", "a live run of several measurements needs --log FOLDER, "
                                      "--only NAME or --count N");
    tr_error error;
    if (!(outputs->each = tr_alloc(analysis->count, sizeof(tr_output), &error)))
        return tr_report_error(NULL, &error);

    bool done = true;
    if (placeless) {
        for (; outputs->opened < analysis->count; outputs->opened++) {
            tr_output_open(&outputs->each[outputs->opened], arguments, NULL, inputs);
            outputs->each[outputs->opened].dropped = true;
        }
    } else if (names_folder || (several && (format == TR_FORMAT_CSV || image))) {
        done = open_in_folder(outputs, arguments, inputs);
    } else if (image) {
        done = tr_output_open(&outputs->each[outputs->opened++], arguments, NULL, inputs) &&
               tr_image_output_open(&outputs->each[0].image, arguments, path, inputs);
    } else if (!several) {
        done = tr_output_open(&outputs->each[outputs->opened++], arguments, path, inputs);
    } else {
        done = tr_output_open(&outputs->whole, arguments, path, inputs);
        while (done && outputs->opened < analysis->count)
            tr_output_hold(&outputs->each[outputs->opened++], &outputs->whole);
    }
    return done ? TR_EXIT_OK : TR_EXIT_FAILED;
}

static void join(tr_outputs *outputs)
{
    tr_output *whole = &outputs->whole;
    const bool json = whole->exporter.style.format == TR_FORMAT_JSON;
    for (uint32_t i = 0; i < outputs->opened; i++) {
        tr_output *part = &outputs->each[i];
        const char *name = outputs->analysis->measurements[i].name;
        tr_exporter_finish(&part->exporter);
        whole->failed |= !tr_output_flush(part);
        if (part->pending.length > 0 && json) {
            tr_text_append(&whole->pending, whole->has_parts ? "" : TR_JSON_MEASUREMENTS_START);
            tr_export_member(name, &part->pending, !whole->has_parts, &whole->pending);
        } else if (part->pending.length > 0) {
            tr_text_append(&whole->pending, whole->has_parts ? "\n" : "");
            tr_append_printable(&whole->pending, name);
            tr_text_printf(&whole->pending, ":\n%s", part->pending.data);
        }
        whole->has_parts |= part->pending.length > 0;
        tr_text_clear(&part->pending);
    }
    tr_text_append(&whole->pending, json && whole->has_parts ? TR_JSON_MEASUREMENTS_END : "");
}

bool tr_outputs_close(tr_outputs *outputs)
{
    bool done = true;
    if (outputs->whole.exporter.out) {
        join(outputs);
        done = tr_output_close(&outputs->whole);
    } else {
        for (uint32_t i = 0; i < outputs->opened; i++)
            done = tr_output_close(&outputs->each[i]) && done;
    }
    for (uint32_t i = 0; i < outputs->opened; i++)
        tr_result_unref(outputs->each[i].first_result);
    /* This removes it only if nothing was written there. */
    if (outputs->made_folder)
        rmdir(outputs->made_folder);
    tr_paths_clear(&outputs->paths);
    free(outputs->each);
    *outputs = (tr_outputs){0};
    return done;
}
