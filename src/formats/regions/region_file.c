#include "formats/regions/region_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/regions/labels.h"
#include "formats/regions/roi_set.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED_IN_WARNING 5

struct tr_region_file {
    tr_roi_set set;
    tr_regions *labels; /* or NULL */
    tr_rect label_bounds;
    tr_text warning;
};

/* Warns of the ROIs that enclose no area, or fails if there are no others. */
static bool check_areas(tr_region_file *file, tr_error *error)
{
    tr_text *text = &file->warning;
    size_t left_out = 0;
    for (size_t i = 0; i < file->set.count; i++) {
        const tr_roi *roi = &file->set.rois[i];
        if (roi->no_area && left_out++ < MOST_NAMED_IN_WARNING)
            tr_text_printf(text, "%s'%s' (%s)", left_out > 1 ? ", " : "", roi->name, roi->no_area);
    }
    if (left_out == 0)
        return true;
    if (left_out > MOST_NAMED_IN_WARNING)
        tr_text_printf(text, " and %zu more", left_out - MOST_NAMED_IN_WARNING);
    tr_text_append(text, left_out == 1 ? " encloses no area" : " enclose no area");
    if (left_out == file->set.count)
        return tr_text_ok(text, error) &&
               tr_fail(error, TR_ERROR_INPUT, "there is no region to measure: %s", text->data);
    tr_text_append(text, left_out == 1 ? ", and is left out" : ", and are left out");
    return tr_text_ok(text, error);
}

bool tr_region_file_decode(const tr_input *input, const char *path, tr_region_file **file,
                           tr_error *error)
{
    tr_region_file *read = tr_alloc(1, sizeof *read, error);
    const bool done =
        read && tr_roi_set_read(input, path, &read->set, error) && check_areas(read, error);
    *file = done && read->set.count > 0 ? read : NULL;
    if (!*file)
        tr_region_file_free(read);
    return done;
}

bool tr_region_file_read(const char *path, tr_region_file **file, tr_error *error)
{
    *file = NULL;
    tr_input input;
    const bool done = tr_input_open(&input, path, NULL, error) &&
                      tr_region_file_decode(&input, path, file, error);
    tr_input_close(&input);
    return done;
}

tr_region_file *tr_region_file_from_labels(const tr_image *labels, tr_error *error)
{
    tr_region_file *file = tr_alloc(1, sizeof *file, error);
    if (!file)
        return NULL;
    file->label_bounds = tr_image_bounds(labels);
    file->labels = tr_regions_from_labels(labels, error);
    if (file->labels)
        return file;
    free(file);
    return NULL;
}

static bool add_labels(const tr_region_file *file, tr_rect bounds, tr_regions *regions,
                       tr_error *error)
{
    if (!tr_rect_equal(bounds, file->label_bounds))
        return tr_fail(error, TR_ERROR_INPUT,
                       "the label image is %" PRIu32 " × %" PRIu32
                       " pixels, but the image is %" PRIu32 " × %" PRIu32,
                       file->label_bounds.width, file->label_bounds.height, bounds.width,
                       bounds.height);
    for (uint32_t i = 0; i < file->labels->count; i++) {
        tr_region copy;
        if (!tr_region_copy(&file->labels->items[i], &copy, error) ||
            !tr_regions_add(regions, &copy, error))
            return false;
    }
    return true;
}

bool tr_region_file_add_regions(const tr_region_file *file, tr_rect bounds, tr_regions *regions,
                                tr_error *error)
{
    if (file->labels)
        return add_labels(file, bounds, regions, error);
    for (const tr_roi *roi = file->set.rois; roi < file->set.rois + file->set.count; roi++) {
        if (roi->no_area)
            continue;
        tr_region region = {.name = tr_copy_string(roi->name, error)};
        const bool added = region.name && tr_roi_fill(roi, bounds, &region, error) &&
                           tr_regions_add(regions, &region, error);
        tr_region_clear(&region);
        if (!added)
            return false;
    }
    return true;
}

const char *tr_region_file_warning(const tr_region_file *file)
{
    return file->warning.data;
}

void tr_region_file_free(tr_region_file *file)
{
    if (!file)
        return;
    tr_roi_set_clear(&file->set);
    tr_regions_unref(file->labels);
    tr_text_clear(&file->warning);
    free(file);
}
