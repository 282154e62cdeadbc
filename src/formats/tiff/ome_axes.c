/* From what an OME-TIFF's XML says to the position of each page. */
#include "formats/common/named_axes.h"
#include "formats/tiff/ome.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

uint64_t tr_ome_plane_count(const tr_ome_image *image)
{
    return tr_product(tr_product(image->sizes[TR_STACK_C], image->sizes[TR_STACK_Z]),
                      image->sizes[TR_STACK_T]);
}

uint64_t tr_ome_plane_at(const tr_ome_image *image, const uint32_t index[TR_STACK_AXES])
{
    uint64_t plane = 0;
    for (size_t i = 0; i < TR_STACK_AXES; i++) {
        const tr_stack_axis axis = image->order[i];
        if (index[axis] >= image->sizes[axis])
            return UINT64_MAX;
        plane = plane * image->sizes[axis] + index[axis];
    }
    return plane;
}

int tr_ome_compare_timestamps(const void *a, const void *b)
{
    const tr_ome_timestamp *first = a, *second = b;
    if (first->image != second->image)
        return first->image < second->image ? -1 : 1;
    return (first->plane > second->plane) - (first->plane < second->plane);
}

static tr_position position_of(const tr_ome *ome, tr_ome_owner owner, const tr_tiff_page *page)
{
    const tr_ome_image *image = &ome->images[owner.image - 1];
    tr_position position = {.has_index = true, .time_s = NAN};
    uint64_t rest = owner.plane;
    for (size_t i = TR_STACK_AXES; i-- > 0; rest /= image->sizes[image->order[i]])
        position.index[image->order[i]] = (uint32_t)(rest % image->sizes[image->order[i]]);
    if (page->band_count > 0)
        position.index[TR_STACK_C] = position.index[TR_STACK_C] * page->band_count + page->band;
    const tr_ome_timestamp wanted = {.image = owner.image, .plane = owner.plane};
    const tr_ome_timestamp *stamp = image->has_timestamps
                                        ? bsearch(&wanted, ome->timestamps, ome->timestamp_count,
                                                  sizeof wanted, tr_ome_compare_timestamps)
                                        : NULL;
    if (stamp)
        position.time_s = stamp->time_s;
    else if (!image->has_timestamps && image->interval_s > 0)
        position.time_s = tr_time_of_step(image->interval_s, position.index[TR_STACK_T]);
    return position;
}

/* Without any TiffData, the pages are the images' planes in turn. */
static tr_ome_owner next_in_turn(const tr_ome *ome, tr_ome_owner last)
{
    const bool stays =
        last.image > 0 && last.plane + 1 < tr_ome_plane_count(&ome->images[last.image - 1]);
    return stays ? (tr_ome_owner){last.image, last.plane + 1} : (tr_ome_owner){last.image + 1, 0};
}

static bool check_counts(const tr_ome *ome, const tr_tiff_pages *pages, tr_error *error)
{
    double planes = 0;
    uint32_t directories = 0;
    for (uint32_t i = 0; i < ome->image_count; i++)
        planes += (double)tr_ome_plane_count(&ome->images[i]);
    for (uint32_t i = 0; i < pages->count; i++)
        directories += pages->items[i].band == 0;
    if (ome->contradiction)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its OME XML %s; --as-stored reads the pages without axes",
                       ome->contradiction);
    return ome->counts_its_pages || planes == directories ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the axes in its OME XML make %.0f planes, but it holds %" PRIu32
                   "; --as-stored reads those without axes",
                   planes, directories);
}

bool tr_ome_declare_axes(const tr_ome *ome, const tr_tiff_pages *pages, tr_axes *axes,
                         tr_error *error)
{
    if (ome->malformed || ome->lacks_axes)
        return true;
    /* A program that rewrote one frame of a stack may have kept its description. */
    if (!check_counts(ome, pages, error))
        return pages->count == 1;
    if (!tr_axes_list_positions(axes, pages->count, error))
        return false;
    uint64_t sizes[TR_STACK_AXES] = {0};
    bool has_time = false;
    tr_ome_owner owner = {0};
    for (uint32_t frame = 0; frame < pages->count; frame++) {
        const tr_tiff_page *page = &pages->items[frame];
        if (page->band == 0)
            owner = ome->has_runs ? ome->owners[page->directory] : next_in_turn(ome, owner);
        axes->positions[frame] =
            owner.image ? position_of(ome, owner, page) : (tr_position){.time_s = NAN};
        has_time |= !isnan(axes->positions[frame].time_s);
        for (tr_stack_axis axis = 0; owner.image && axis < TR_STACK_AXES; axis++) {
            const uint64_t bands = axis == TR_STACK_C ? TR_MAX(page->band_count, 1) : 1;
            sizes[axis] = TR_MAX(sizes[axis], bands * ome->images[owner.image - 1].sizes[axis]);
        }
    }
    const bool has_axes = sizes[TR_STACK_C] > 1 || sizes[TR_STACK_Z] > 1 || sizes[TR_STACK_T] > 1;
    for (uint32_t frame = 0; frame < pages->count; frame++) {
        axes->positions[frame].has_index &= has_axes;
        axes->positions[frame].has_time = has_time;
    }
    const tr_ome_image *first = &ome->images[0];
    if (ome->image_count == 1 && !first->has_timestamps)
        axes->interval_s = first->interval_s;
    if (ome->has_unknown_time_unit)
        axes->note = TR_UNKNOWN_TIME_UNIT;
    else if (has_axes && ome->image_count > 1)
        axes->note = "each OME image counts its own c, z and t";
    for (size_t i = 0; has_axes && i < TR_STACK_AXES; i++)
        if (!tr_axes_add(axes, first->order[i], sizes[first->order[i]], error))
            return false;
    return true;
}
