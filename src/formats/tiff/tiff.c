/* TIFF through libtiff: its pages and stacks as frames, with what it declares about them. */
#include "formats/sniff.h"
#include "formats/tiff/declarations.h"
#include "formats/tiff/description.h"
#include "formats/tiff/header.h"
#include "formats/tiff/layout.h"
#include "formats/tiff/light.h"
#include "formats/tiff/stack.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    tr_tiff_pages pages;
    tr_tiff_description description;
    uint64_t plane_bytes; /* between the frames of a stack that has one directory; otherwise 0 */
    tr_tiff_pool pool;
    tr_tiff_layout layout;
} tiff_state;

static bool sniff_tiff(const tr_head *head)
{
    return tr_head_has(head, 0, "II*\0") || tr_head_has(head, 0, "MM\0*") ||
           tr_head_has(head, 0, "II+\0") || tr_head_has(head, 0, "MM\0+");
}

/* A size that was set later, in ImageJ or OME, goes before the instrument's. */
static bool declare_private_tags(tr_reader *reader, const tr_tiff_page *page, tr_error *error)
{
    tiff_state *state = reader->state;
    tr_frame *frame = &reader->frame;
    const tr_scale before = frame->info.scale;
    tr_tiff_tags tags;
    const bool ok = tr_tiff_read_tags(&reader->input, page->offset, &tags, error) &&
                    tr_tiff_declare_gdal(&tags, &state->layout, reader, error) &&
                    tr_tiff_declare_geotiff(&tags, &frame->info, error) &&
                    tr_tiff_declare_instrument(&tags, reader, error) &&
                    tr_tiff_declare_light(&tags, &frame->info, error) &&
                    tr_tiff_declare_profile(&tags, &frame->info, error);
    free(tags.items);
    if (tr_scale_is_set(&before) &&
        (state->description.is_imagej || state->description.ome.image_count > 0))
        frame->info.scale = before;
    return ok;
}

static bool describe_page(tr_reader *reader, TIFF *tiff, const tr_tiff_page *page, tr_error *error)
{
    tiff_state *state = reader->state;
    const tr_tiff_description *description = &state->description;
    const bool is_gel = state->pages.gel.power > 0;
    if (!tr_tiff_layout_read(&state->layout, reader, tiff, page, description->is_imagej || is_gel,
                             error))
        return false;
    tr_tiff_describe_scale(description, &state->pages, page,
                           tr_tiff_short(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH) ==
                               RESUNIT_CENTIMETER,
                           &reader->frame.info);
    if (reader->options.as_stored)
        return true;
    tr_tiff_describe_mosaic(page, &reader->frame.info);
    if (is_gel)
        return tr_tiff_gel_mapping(&state->pages.gel, &reader->frame.mapping, error);
    if (description->is_imagej)
        tr_imagej_declare_mapping(&description->imagej, state->layout.shown_inverted,
                                  &reader->frame);
    return true;
}

static bool select_tiff(tr_reader *reader, uint32_t index, tr_error *error)
{
    tiff_state *state = reader->state;
    const tr_tiff_page *page = &state->pages.items[state->plane_bytes ? 0 : index];
    if (page->offset != state->pool.directory)
        tr_tiff_pool_reset(&state->pool, page->offset);
    tr_tiff_layout_clear(&state->layout);
    tr_tiff_handle *handle = tr_tiff_borrow(&state->pool, error);
    if (!handle)
        return false;
    const bool ok = describe_page(reader, handle->tiff, page, error) &&
                    declare_private_tags(reader, page, error);
    state->layout.shift = index * state->plane_bytes;
    if (handle->sizes_guessed)
        tr_image_info_warn(&reader->frame.info,
                           "the strips' byte counts do not fit the image, and are ignored");
    tr_tiff_give_back(&state->pool, handle);
    return ok;
}

static bool read_description(tiff_state *state, const char *path, tr_error *error)
{
    tr_tiff_pool_reset(&state->pool, state->pages.items[0].offset);
    tr_tiff_handle *handle = tr_tiff_borrow(&state->pool, error);
    if (!handle)
        return false;
    const char *text;
    const bool ok =
        !TIFFGetField(handle->tiff, TIFFTAG_IMAGEDESCRIPTION, &text) || !text ||
        tr_tiff_description_parse(&state->description, text, path, &state->pages, error);
    tr_tiff_give_back(&state->pool, handle);
    return ok;
}

static bool is_contiguous(const tr_tiff_layout *layout)
{
    if (!layout->uncompressed || layout->tiled || layout->planar || layout->unwritten > 0)
        return false;
    for (uint32_t i = 1; i < layout->down; i++)
        if (layout->offsets[i] !=
            layout->offsets[i - 1] + layout->chunk_row_bytes * layout->chunk_height)
            return false;
    return true;
}

/* ImageJ (beyond 4 GB), MetaMorph and tifffile write one directory, then all the frames in a row.
 */
static bool find_hidden_frames(tr_reader *reader, tr_error *error)
{
    tiff_state *state = reader->state;
    const tr_tiff_layout *layout = &state->layout;
    const tr_image_info *info = &reader->frame.info;
    if (!select_tiff(reader, 0, error))
        return false;
    const uint64_t shaped =
        state->description.samples / ((uint64_t)info->width * info->height * layout->samples);
    const uint64_t claimed =
        TR_MAX(state->description.imagej.images, state->pages.metamorph_planes);
    const uint64_t frames = TR_MAX(claimed, shaped);
    /* A program that rewrote one frame of a stack may have kept its description. */
    if (frames <= 1 || frames > INT32_MAX || !is_contiguous(layout))
        return true;
    state->plane_bytes = layout->chunk_row_bytes * info->height;
    reader->frame_count = (uint32_t)frames;
    return tr_input_require(&reader->input, layout->offsets[0],
                            tr_product(state->plane_bytes, frames), error) ||
           tr_fail(error, TR_ERROR_INPUT, "%s for the %" PRIu64 " frames that it declares",
                   error->message, frames);
}

static bool open_tiff(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    tiff_state *state = reader->state;
    state->pool = (tr_tiff_pool){.input = &reader->input, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!tr_tiff_list_pages(&reader->input, &state->pages, progress, error) ||
        !read_description(state, reader->path, error))
        return false;
    reader->frame_count = state->pages.count;
    return (state->pages.count > 1 || find_hidden_frames(reader, error)) &&
           (!tr_wants_axes(&reader->options) ||
            tr_tiff_declare_axes(reader, &state->description, &state->pages, error));
}

static bool read_tiff(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    tiff_state *state = reader->state;
    return tr_tiff_read_rows(&state->layout, &state->pool, &reader->frame.info, rows, error);
}

static void close_tiff(tr_reader *reader)
{
    tiff_state *state = reader->state;
    tr_tiff_pool_reset(&state->pool, 0);
    pthread_mutex_destroy(&state->pool.lock);
    tr_tiff_layout_clear(&state->layout);
    tr_tiff_description_clear(&state->description);
    free(state->pages.items);
}

static bool header_tiff(tr_reader *reader, tr_table *header, tr_error *error)
{
    const tiff_state *state = reader->state;
    return tr_tiff_add_header(&reader->input, state->pool.directory, header, error);
}

const tr_format tr_format_tiff = {
    .name = "tiff",
    .state_size = sizeof(tiff_state),
    .sniff = sniff_tiff,
    .open = open_tiff,
    .select = select_tiff,
    .header = header_tiff,
    .read = read_tiff,
    .close = close_tiff,
};
