#include "app/models/decoded.h"

#include "analysis/reading.h"
#include "base/number.h"

#include <glib/gi18n.h>

char *tr_display_name(const char *path)
{
    return g_str_equal(path, "-") ? g_strdup(_("standard input"))
                                  : g_filename_display_basename(path);
}

tr_decoded tr_decoded_of(tr_sequence *sequence, uint32_t file, const tr_frame_read *read)
{
    const char *path = sequence->files[file].path;
    tr_axes axes = {0};
    uint32_t count = 0;
    tr_error unused;
    /* The file may have been written again since the frame was read. */
    if (read->frame_count > 1 && (!tr_sequence_axes(sequence, file, NULL, &axes, &count, &unused) ||
                                  count != read->frame_count))
        tr_axes_clear(&axes);
    return (tr_decoded){.path = g_strdup(path),
                        .name = tr_display_name(path),
                        .options = sequence->options,
                        .frame = read->frame,
                        .frame_count = read->frame_count,
                        .position = read->position,
                        .axes = axes,
                        .format = read->format,
                        .image = read->image,
                        .sequence = tr_sequence_ref(sequence),
                        .file = file,
                        .stamp = read->stamp};
}

bool tr_decoded_read(tr_decoded *decoded, tr_sequence *sequence, tr_place place,
                     tr_progress *progress, tr_error *error)
{
    tr_frame_read read;
    const bool done = tr_sequence_read(sequence, place, progress, &read, error);
    *decoded = tr_decoded_of(sequence, place.file, &read);
    return done;
}

void tr_decoded_clear(tr_decoded *decoded)
{
    g_free(decoded->path);
    g_free(decoded->name);
    tr_axes_clear(&decoded->axes);
    tr_image_unref(decoded->image);
    tr_sequence_unref(decoded->sequence);
    *decoded = (tr_decoded){0};
}

bool tr_images_are_alike(const tr_image *a, const tr_image *b)
{
    return tr_rect_equal(tr_image_bounds(a), tr_image_bounds(b)) &&
           a->info.channels == b->info.channels && a->info.mosaic == b->info.mosaic &&
           a->info.full_scale == b->info.full_scale &&
           tr_transfer_equal(&a->info.transfer, &b->info.transfer);
}

bool tr_reads_alike(const tr_load_options *a, const tr_load_options *b, const char *format)
{
    tr_arguments first = {0}, second = {0};
    tr_error unused;
    const bool alike = tr_set_load_options(&first, a, &unused) &&
                       tr_set_load_options(&second, b, &unused) &&
                       tr_arguments_equal(&first, &second);
    tr_arguments_clear(&first);
    tr_arguments_clear(&second);
    const bool heeds_colour =
        !format || g_str_equal(format, "fits") || g_str_equal(format, "video");
    return alike && (a->as_colour == b->as_colour || !heeds_colour) &&
           (a->as_light == b->as_light || (format && !g_str_equal(format, "camera-raw")));
}

bool tr_set_load_options(tr_arguments *arguments, const tr_load_options *options, tr_error *error)
{
    const tr_raw_layout *raw = &options->raw;
    g_autoptr(GString) layout = g_string_new("");
    g_string_printf(layout, "%ux%u:%s", raw->width, raw->height, raw->type);
    if (raw->offset > 0)
        g_string_append_printf(layout, ":%" G_GUINT64_FORMAT, raw->offset);
    char plane[TR_AXES_TEXT_SIZE], digits[TR_NUMBER_SIZE];
    const char *const no_data[] = {[TR_NO_DATA_OF_FILE] = "",
                                   [TR_NO_DATA_NONE] = "none",
                                   [TR_NO_DATA_GIVEN] =
                                       tr_format_double(options->no_data_value, digits)};
    const struct {
        const tr_parameter *parameter;
        const char *text; /* or "" */
    } all[] = {
        {&tr_parameter_raw, raw->width ? layout->str : ""},
        {&tr_parameter_as_stored, options->as_stored ? "true" : ""},
        {&tr_parameter_dataset, options->dataset},
        {&tr_parameter_no_data, no_data[options->no_data]},
        {&tr_parameter_bayer, tr_mosaic_name(options->mosaic)},
        {&tr_parameter_plane,
         tr_plane_is_set(&options->plane) ? tr_plane_print(&options->plane, plane) : ""},
    };
    bool done = true;
    for (size_t i = 0; done && i < TR_COUNT(all); i++) {
        tr_arguments_remove(arguments, all[i].parameter->name);
        done =
            !all[i].text[0] || tr_arguments_parse(arguments, all[i].parameter, all[i].text, error);
    }
    return done;
}
