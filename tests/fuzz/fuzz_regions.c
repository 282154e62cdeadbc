/* Region files and typed outlines. Beyond not crashing, a region must keep the promises of
 * model/region.h, and an outline must read back from its printed form. */
#include "fuzz.h"

#include "formats/regions/region_file.h"
#include "model/outline.h"

#include <string.h>

static const tr_rect bounds = {0, 0, 97, 61};

static void check_region(const tr_region *region)
{
    tr_rect box = {0};
    uint64_t area = 0, next = 0;
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        const uint64_t start = (uint64_t)run.y << 32 | run.x;
        require(run.length > 0 && start >= next, "runs are in order and apart");
        next = start + run.length + 1;
        box = tr_rect_union(box, (tr_rect){(int32_t)run.x, (int32_t)run.y, run.length, 1});
        area += run.length;
    }
    require(region->name && region->name[0], "a region has a name");
    require(area == region->area && tr_rect_equal(tr_rect_intersect(box, bounds), region->box),
            "a region's area and box are those of its runs, inside the image");
}

static bool add_outline(const uint8_t *data, size_t size, tr_regions *regions, tr_error *error)
{
    (void)size;
    tr_outline outline, again;
    if (!tr_outline_parse((const char *)data, &outline, error))
        return false;
    tr_text printed = {0};
    tr_outline_print(&outline, &printed);
    require(tr_outline_parse(printed.data, &again, error) && again.kind == outline.kind &&
                again.count == outline.count &&
                memcmp(again.numbers, outline.numbers, outline.count * sizeof(double)) == 0,
            "an outline reads back");
    const bool added = tr_outline_add_regions(&outline, "a", bounds, regions, error);
    tr_text_clear(&printed);
    tr_outline_clear(&outline);
    tr_outline_clear(&again);
    return added;
}

static bool add_file(const uint8_t *data, size_t size, tr_regions *regions, tr_error *error)
{
    uint8_t *exact = exact_copy(data, size);
    const tr_input input = tr_input_from_memory(exact, size);
    tr_region_file *file;
    const bool added = tr_region_file_decode(&input, "a.roi", &file, error) &&
                       (!file || tr_region_file_add_regions(file, bounds, regions, error));
    tr_region_file_free(file);
    free(exact);
    return added;
}

static void read_regions(bool (*add)(const uint8_t *, size_t, tr_regions *, tr_error *),
                         const uint8_t *data, size_t size)
{
    tr_error error = {0};
    tr_regions *regions = tr_regions_new(&error);
    require(regions != NULL, "there is memory for a list");
    if (!add(data, size, regions, &error))
        require_message(&error);
    for (uint32_t i = 0; i < regions->count; i++)
        check_region(&regions->items[i]);
    tr_regions_unref(regions);
}

void fuzz_region_file(uint8_t *data, size_t size)
{
    read_regions(add_file, data, size);
}

void fuzz_outline(uint8_t *data, size_t size)
{
    read_regions(add_outline, data, size);
}
