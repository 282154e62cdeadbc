#include "app/actions/command_text.h"

#include "analysis/camera_parameters.h"
#include "analysis/command_line.h"
#include "analysis/reading.h"
#include "analysis/table_parameters.h"
#include "app/base/beside.h"
#include "app/base/wording.h"
#include "app/models/accumulation.h"
#include "app/models/plots.h"
#include "base/atomic_file.h"
#include "operations/operations.h"

#include <glib/gi18n.h>

/* With standard input, as many as a POSIX shell promises. */
#define FIRST_DESCRIPTOR 3
static const char *const descriptors[TR_MAX_PINS - 1] = {
    "/dev/fd/3", "/dev/fd/4", "/dev/fd/5", "/dev/fd/6", "/dev/fd/7", "/dev/fd/8", "/dev/fd/9"};

/* So that the line runs from any folder. ".." stays, since it may follow a link. */
static char *absolute(const char *path)
{
    if (!path || g_path_is_absolute(path) || tr_is_camera(path))
        return g_strdup(path);
    g_autofree char *folder = g_get_current_dir();
    return g_build_filename(folder, path, NULL);
}

/* NULL if the plain name finds this program's own twin. */
static char *program_path(void)
{
    g_autofree char *twin = tr_beside_program("transect-cli");
    g_autofree char *found = g_find_program_in_path("transect-cli");
    return twin && found && tr_same_file(twin, found) ? NULL : g_steal_pointer(&twin);
}

static bool can_be_read_again(const char *path, tr_stamp stamp, tr_error *error)
{
    g_autofree char *name = tr_display_name(path);
    if (stamp.inode == 0)
        return tr_fail(error, TR_ERROR_INPUT, _("%s is not a file that can be read again"), name);
    const tr_stamp now = tr_stamp_of(path);
    return tr_stamp_equal(now, stamp) ||
           tr_fail(error, TR_ERROR_INPUT,
                   now.inode ? _("%s has changed since it was read") : _("%s is gone"), name);
}

/* A command takes a FITS cube of three planes for a colour image only if it asks for a colour. */
static bool reads_cube_alike(const tr_decoded *frame, const tr_arguments *arguments,
                             tr_error *error)
{
    const bool may_be_cube =
        g_str_equal(frame->format, "fits") && (frame->options.as_colour || frame->frame_count == 3);
    return !may_be_cube || frame->options.as_colour == tr_load_options_of(arguments).as_colour ||
           tr_fail(error, TR_ERROR_INPUT, "%s",
                   _("the FITS file was opened with another --channel"));
}

/* Adds the arguments with which a result came about. */
static bool add_arguments(const TrSession *session, const tr_decoded *frame,
                          const tr_result *result, tr_arguments *all, tr_error *error)
{
    bool done =
        frame->frame_count < 2 || tr_is_accumulated(result) ||
        tr_arguments_parse(all, &tr_parameter_frame, tr_say("%u", frame->frame).text, error);
    for (uint32_t i = 0; done && i < result->arguments.count; i++) {
        tr_argument *each = result->arguments.items[i];
        if (!tr_is_camera(frame->path) &&
            tr_parameter_find(tr_camera_parameters, each->parameter->name))
            continue;
        g_autofree char *path = tr_argument_is_file(each) ? absolute(each->text) : NULL;
        done = (!path || can_be_read_again(each->text,
                                           tr_named_files_origin(session->named_files, each).stamp,
                                           error)) &&
               tr_arguments_add(all,
                                path ? tr_argument_parse(each->parameter, path, each->name, error)
                                     : tr_argument_ref(each),
                                error);
    }
    return done;
}

/* `extra` has the style and the plot's settings. */
static bool append_command(const TrSession *session, const tr_decoded *frame,
                           const tr_result *result, const tr_arguments *extra, tr_text *out,
                           tr_error *error)
{
    g_autofree char *program = program_path();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const uint32_t files = !tr_is_of_frames(result)    ? 0
                           : tr_is_accumulated(result) ? frame->sequence->count
                                                       : 1;
    for (uint32_t i = 0; i < files; i++)
        g_ptr_array_add(paths, absolute(tr_is_accumulated(result) ? frame->sequence->files[i].path
                                                                  : frame->path));
    /* A running camera's command is a live run, which a pinned curve cannot wait for. */
    const bool is_live =
        frame == tr_frame_get(session->frame) && frame->live.is_live && tr_is_camera(frame->path);
    tr_measurement line = {.operation = tr_operation_find(result->command)};
    const bool done =
        (is_live || files == 0 || can_be_read_again(frame->path, frame->stamp, error)) &&
        reads_cube_alike(frame, &result->arguments, error) &&
        add_arguments(session, frame, result, &line.arguments, error) &&
        tr_arguments_inherit(&line.arguments, extra, error);
    if (done)
        tr_command_line(program, &line, result->device.id, (const char *const *)paths->pdata,
                        paths->len, out);
    if (done && result->image)
        tr_text_printf(out, " -o %s.tif", result->command);
    tr_measurement_clear(&line);
    return done && tr_text_ok(out, error);
}

/* The format is named, since on a terminal the table would otherwise be aligned text. */
static bool start_line(const TrSession *session, tr_arguments *style, tr_text *out, tr_error *error)
{
    if (out->length > 0)
        tr_text_append_char(out, '\n');
    bool done = true;
    for (const tr_parameter *const *each = tr_style_parameters; done && *each; each++) {
        const tr_arguments given =
            tr_arguments_of(tr_document_get_shared(session->document), (*each)->name);
        done = tr_arguments_inherit(style, &given, error);
    }
    return done && tr_arguments_parse(style, &tr_parameter_format, "csv", error);
}

bool tr_command_for_result(TrWindow *window, const tr_result *result, tr_text *out, tr_error *error)
{
    const TrSession *session = window->session;
    tr_arguments style = {0};
    const bool done =
        start_line(session, &style, out, error) &&
        append_command(session, tr_frame_get(session->frame), result, &style, out, error);
    tr_arguments_clear(&style);
    return done;
}

static bool add_plot_settings(const tr_plot_options *plotting, tr_arguments *all, tr_error *error)
{
    return (plotting->quantity != TR_QUANTITY_SUM ||
            tr_arguments_parse(all, &tr_parameter_plot, "sum", error)) &&
           (!plotting->normalise ||
            tr_arguments_parse(all, &tr_parameter_normalise, "true", error)) &&
           (!plotting->pin_count || !plotting->compare ||
            tr_arguments_parse(all, &tr_parameter_compare, tr_compare_names[plotting->compare],
                               error)) &&
           (!plotting->pin_count || !plotting->align ||
            tr_arguments_parse(all, &tr_parameter_align, tr_align_names[plotting->align], error));
}

/* Three pins give `A | { B | { C | MAIN; } 4<&0; } 3<&0`: each pipe but the last is handed on as a
 * descriptor of its own, since `<(…)` is not in every shell. */
bool tr_command_for_plot(TrWindow *window, tr_axis axis, tr_text *out, tr_error *error)
{
    const TrSession *session = window->session;
    const tr_plot_side *side = tr_plots_side(session->plots, axis);
    const uint32_t pins = side->plotting.pin_count;
    tr_arguments extra = {0};
    bool done = start_line(session, &extra, out, error) &&
                add_plot_settings(&side->plotting, &extra, error);
    for (uint32_t i = 0; done && i < pins; i++) {
        const tr_pinned *pin = side->pins[i];
        const bool last = i + 1 == pins;
        done = append_command(
                   session, pin->is_region ? tr_frame_get(session->frame) : &pin->decoded,
                   pin->results[tr_plots_side_index(axis)], &(tr_arguments){0}, out, error) &&
               tr_arguments_add(&extra,
                                tr_argument_parse(&tr_parameter_pin, last ? "-" : descriptors[i],
                                                  pin->label, error),
                                error);
        tr_text_append(out, last ? " | " : " | { ");
    }
    done = done && append_command(session, tr_frame_get(session->frame), side->measured, &extra,
                                  out, error);
    for (uint32_t i = pins; i > 1; i--)
        tr_text_printf(out, "; } %u<&0", FIRST_DESCRIPTOR + i - 2);
    tr_arguments_clear(&extra);
    return done && tr_text_ok(out, error);
}
