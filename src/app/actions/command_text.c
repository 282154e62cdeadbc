#include "app/actions/command_text.h"

#include "analysis/command_line.h"
#include "app/beside.h"
#include "app/frames/frames.h"
#include "app/plot/plots.h"
#include "base/atomic_file.h"

#include <glib/gi18n.h>

/* With standard input, as many as a POSIX shell promises. */
#define FIRST_DESCRIPTOR 3
static const char *const descriptors[TR_MAX_PINS - 1] = {
    "/dev/fd/3", "/dev/fd/4", "/dev/fd/5", "/dev/fd/6", "/dev/fd/7", "/dev/fd/8", "/dev/fd/9"};

/* So that the line runs from any folder. ".." stays, since it may follow a link. */
static char *absolute(const char *path)
{
    if (!path || g_path_is_absolute(path))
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

/* A result's request has every default filled in; these two would only be clutter. */
static void drop_defaults(tr_request *request, const tr_image *image)
{
    if (tr_rect_equal(request->region, tr_image_bounds(image)))
        request->region = (tr_rect){0};
    if (tr_scale_equal(&request->scale, &image->info.scale))
        request->scale = (tr_scale){0};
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

static bool reads_alike(const tr_load_options *a, const tr_load_options *b)
{
    return a->as_stored == b->as_stored && a->raw.width == b->raw.width &&
           a->raw.height == b->raw.height && a->raw.offset == b->raw.offset &&
           g_str_equal(a->raw.type, b->raw.type);
}

/* The window keeps these frames from image to image, but a command reads all its files one way. */
static bool can_correct_again(TrWindow *window, const tr_reference_frame *frame,
                              const tr_document *document, tr_error *error)
{
    if (!frame->image)
        return true;
    const tr_reference_origin origin = tr_window_reference_origin(window, frame);
    g_autofree char *name = tr_display_name(frame->name);
    return can_be_read_again(frame->name, origin.stamp, error) &&
           (reads_alike(&origin.options, &document->options) ||
            tr_fail(error, TR_ERROR_INPUT,
                    _("%s was not read with the same --raw and --as-stored as the image"), name));
}

/* `options` has the style and the plot settings, and the rest is filled in here. */
static bool append_command(TrWindow *window, const tr_document *document, const tr_result *result,
                           tr_options options, tr_text *out, tr_error *error)
{
    const tr_correction *correction = result->request.correction;
    g_autofree char *program = program_path();
    g_autofree char *path = absolute(document->path);
    g_autofree char *dark = correction ? absolute(correction->dark.name) : NULL;
    g_autofree char *flat = correction ? absolute(correction->flat.name) : NULL;
    options.request = result->request;
    if (document->image)
        drop_defaults(&options.request, document->image);
    options.load = document->options;
    options.dark = dark;
    options.flat = flat;
    options.frame = document->frame;
    options.frame_given = document->frame_count > 1;
    options.operands = &path;
    options.operand_count = 1;
    tr_command_line(program, &options, out);
    return can_be_read_again(document->path, document->stamp, error) &&
           (!correction || (can_correct_again(window, &correction->dark, document, error) &&
                            can_correct_again(window, &correction->flat, document, error))) &&
           tr_text_ok(out, error);
}

static tr_options start_line(const TrWindow *window, tr_text *out)
{
    if (out->length > 0)
        tr_text_append_char(out, '\n');
    return (tr_options){.style = window->style, .format_given = true};
}

bool tr_command_for_result(TrWindow *window, const tr_result *result, tr_text *out, tr_error *error)
{
    return append_command(window, &window->session->document, result, start_line(window, out), out,
                          error);
}

/* Three pins give `A | { B | { C | MAIN; } 4<&0; } 3<&0`: each pipe but the last is handed on as a
 * descriptor of its own, since `<(…)` is not in every shell. */
bool tr_command_for_plot(TrWindow *window, tr_axis axis, tr_text *out, tr_error *error)
{
    const tr_plot_side *side = tr_plots_side(tr_plots_of(window->view), axis);
    const uint32_t pins = side->plotting.pin_count;
    const tr_options plain = {.plotting.quantity = side->plotting.quantity};
    tr_options options = start_line(window, out);
    options.plotting = side->plotting;
    for (uint32_t i = 0; i < pins; i++) {
        const tr_pinned *pin = side->pins[i];
        if (!append_command(window, &pin->document, pin->results[axis == TR_AXIS_ROWS], plain, out,
                            error))
            return false;
        tr_text_append(out, i + 1 < pins ? " | { " : " | ");
        options.pin_files[i] = i + 1 < pins ? descriptors[i] : "-";
    }
    if (!append_command(window, &window->session->document, side->measured, options, out, error))
        return false;
    for (uint32_t i = pins; i > 1; i--)
        tr_text_printf(out, "; } %u<&0", FIRST_DESCRIPTOR + i - 2);
    return tr_text_ok(out, error);
}
