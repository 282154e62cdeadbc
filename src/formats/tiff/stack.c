#include "formats/tiff/stack.h"

#include "formats/common/named_axes.h"

#include <math.h>
#include <stdlib.h>

#define MILLISECONDS_A_DAY 864e5

/* ImageJ calls the frames of any plain stack slices, so those alone declare nothing. */
static bool declare_imagej(tr_reader *reader, const tr_imagej *imagej, const tr_tiff_page *page,
                           tr_error *error)
{
    uint64_t channels = imagej->channels;
    /* Bio-Formats counts the samples of a colour page as channels. */
    if (channels == page->samples && page->band_count == 0 &&
        tr_product(imagej->slices, imagej->times) == reader->frame_count)
        channels = 1;
    const bool is_plain =
        channels == 1 && imagej->times == 1 && (imagej->slices == 1 || !imagej->slices_are_depths);
    if (imagej->interval > 0 && (is_plain || imagej->times > 1)) {
        const double interval = tr_seconds(imagej->interval, imagej->time_unit);
        reader->axes.interval_s = isfinite(interval) ? interval : 0;
        reader->axes.note = isfinite(interval) ? NULL : TR_UNKNOWN_TIME_UNIT;
    }
    if (is_plain)
        return true;
    char letters[TR_STACK_AXES + 1] = "";
    uint64_t sizes[TR_STACK_AXES];
    for (size_t i = 0; i < TR_STACK_AXES; i++) {
        letters[i] = imagej->order[TR_STACK_AXES - 1 - i];
        sizes[i] = letters[i] == 'c'   ? channels
                   : letters[i] == 'z' ? imagej->slices
                                       : imagej->times;
    }
    return tr_declare_axes(reader, letters, sizes, error);
}

/* tifffile names every axis of its array, those within a page too. */
static bool declare_shaped(tr_reader *reader, const tr_tiff_shape *shape,
                           const tr_tiff_pages *pages, tr_error *error)
{
    const tr_tiff_page *page = &pages->items[0];
    const char *rows = strstr(shape->letters, "YX");
    if (!rows || strlen(shape->letters) != shape->count || !strpbrk(shape->letters, "CZT"))
        return true;
    const size_t y = (size_t)(rows - shape->letters);
    if (shape->sizes[y] != page->height || shape->sizes[y + 1] != page->width) {
        reader->axes.note = "axes not used: the pages are not the array's Y and X";
        return true;
    }
    char letters[TR_TIFF_MOST_AXES + 1] = "";
    uint64_t sizes[TR_TIFF_MOST_AXES], frames = 1;
    size_t count = 0;
    for (size_t i = 0; i < shape->count; i++)
        if (i != y && i != y + 1) {
            letters[count] = shape->letters[i];
            sizes[count++] = shape->sizes[i];
        }
    if (page->band_count == 0 && page->samples > 1 && count > 0 &&
        sizes[count - 1] == page->samples)
        letters[--count] = '\0';
    for (size_t i = 0; i < count; i++)
        frames = tr_product(frames, sizes[i]);
    if (frames < pages->count && pages->items[frames].has_description) {
        reader->axes.note = "axes not used: the file holds several arrays";
        return true;
    }
    return tr_declare_axes(reader, letters, sizes, error);
}

/* For each plane, MetaMorph keeps six little-endian numbers: its distance from the last as a
 * fraction, the day and the millisecond of its making, and those of its last change. */
static bool declare_metamorph(tr_reader *reader, uint64_t offset, tr_error *error)
{
    tr_axes *axes = &reader->axes;
    if (!tr_axes_list_positions(axes, reader->frame_count, error))
        return false;
    tr_cursor cursor = {.input = &reader->input, .position = offset};
    bool moves = true, waits = true;
    double start = 0, last = 0;
    for (uint32_t frame = 0; frame < reader->frame_count; frame++) {
        uint8_t plane[24];
        if (!tr_cursor_read(&cursor, plane, sizeof plane, error))
            return false;
        const double made = tr_get_le(plane + 8, 4) * MILLISECONDS_A_DAY + tr_get_le(plane + 12, 4);
        moves &= frame == 0 || tr_get_le(plane, 4) != 0;
        waits &= frame == 0 || made > last;
        start = frame == 0 ? made : start;
        last = made;
        axes->positions[frame].time_s = (made - start) / 1000;
    }
    const tr_stack_axis axis = moves ? TR_STACK_Z : TR_STACK_T;
    for (uint32_t frame = 0; frame < reader->frame_count; frame++) {
        axes->positions[frame].has_time = last > start;
        axes->positions[frame].has_index = moves || waits;
        axes->positions[frame].index[axis] = moves || waits ? frame : 0;
    }
    return !(moves || waits) || tr_axes_add(axes, axis, reader->frame_count, error);
}

bool tr_tiff_declare_axes(tr_reader *reader, const tr_tiff_description *description,
                          const tr_tiff_pages *pages, tr_error *error)
{
    if (description->ome.image_count > 0)
        return tr_ome_declare_axes(&description->ome, pages, &reader->axes, error);
    /* A program that rewrote one frame of a stack may have kept its description. */
    if (reader->frame_count == 1)
        return true;
    if (description->is_imagej)
        return declare_imagej(reader, &description->imagej, &pages->items[0], error);
    if (pages->metamorph_planes == reader->frame_count)
        return declare_metamorph(reader, pages->metamorph_offset, error);
    return declare_shaped(reader, &description->shape, pages, error);
}
