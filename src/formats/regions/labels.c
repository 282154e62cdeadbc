#include "formats/regions/labels.h"

#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define SLOT_BITS 18
_Static_assert(1 << SLOT_BITS > 2 * TR_MAX_REGIONS, "the hash table stays under half full");

typedef struct {
    double value;
    tr_region region;
} label;

typedef struct {
    label *labels;
    uint32_t count;
    uint32_t *slots; /* a hash table of one more than each label's index; 0 is free */
    uint64_t run_count;
} label_table;

static bool add_run(label_table *table, double value, tr_pixel_run run, tr_error *error)
{
    char text[TR_NUMBER_SIZE];
    /* From 2^53, a file's different integers may have been read as one. */
    if (value != floor(value) || fabs(value) >= 0x1p53)
        return tr_fail(error, TR_ERROR_INPUT,
                       "a label image holds whole numbers below 2^53, but pixel %" PRIu32
                       ",%" PRIu32 " is %s",
                       run.x, run.y, tr_format_double(value, text));
    uint64_t slot = (uint64_t)(int64_t)value * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SLOT_BITS);
    while (table->slots[slot] && table->labels[table->slots[slot] - 1].value != value)
        slot = (slot + 1) % (1U << SLOT_BITS);
    if (!table->slots[slot]) {
        if (!tr_check_region_count(table->count + 1, error) ||
            !tr_grow(&table->labels, table->count, sizeof *table->labels, error))
            return false;
        table->labels[table->count] = (label){.value = value};
        table->slots[slot] = ++table->count;
    }
    return tr_check_run_count(++table->run_count, error) &&
           tr_region_add_run(&table->labels[table->slots[slot] - 1].region, run, error);
}

static double label_at(const tr_image *image, uint32_t x, uint32_t y, uint32_t channel)
{
    const double value = tr_image_sample(image, x, y, channel);
    return isnan(value) || !tr_mask_holds(image->data[0], x, y) ? 0 : value;
}

/* Programs often save a grey picture with three equal channels. */
static bool check_grey(const tr_image *image, uint32_t y, tr_error *error)
{
    for (uint32_t x = 0; image->info.channels >= 3 && x < image->info.width; x++)
        if (label_at(image, x, y, 0) != label_at(image, x, y, 1) ||
            label_at(image, x, y, 0) != label_at(image, x, y, 2))
            return tr_fail(error, TR_ERROR_INPUT,
                           "a label image must be grey, but pixel %" PRIu32 ",%" PRIu32
                           " is in colour; save the labels' numbers, without a palette",
                           x, y);
    return true;
}

static bool add_row(label_table *table, const tr_image *image, uint32_t y, tr_error *error)
{
    for (uint32_t x = 0, end; x < image->info.width; x = end) {
        const double value = label_at(image, x, y, 0);
        end = x + 1;
        while (end < image->info.width && label_at(image, end, y, 0) == value)
            end++;
        if (value != 0 && !add_run(table, value, (tr_pixel_run){x, y, end - x}, error))
            return false;
    }
    return true;
}

static int compare_labels(const void *a, const void *b)
{
    const label *one = a, *other = b;
    return (one->value > other->value) - (one->value < other->value);
}

static bool list_labels(label_table *table, tr_regions *regions, tr_error *error)
{
    if (table->count == 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the label image has no label: every pixel is 0 or NaN");
    qsort(table->labels, table->count, sizeof *table->labels, compare_labels);
    for (label *each = table->labels; each < table->labels + table->count; each++) {
        char name[TR_NUMBER_SIZE];
        each->region.name = tr_copy_string(tr_format_double(each->value, name), error);
        if (!each->region.name || !tr_regions_add(regions, &each->region, error))
            return false;
    }
    return true;
}

tr_regions *tr_regions_from_labels(const tr_image *image, tr_error *error)
{
    label_table table = {.slots = tr_alloc(1U << SLOT_BITS, sizeof *table.slots, error)};
    tr_regions *regions = tr_regions_new(error);
    bool done = table.slots && regions;
    for (uint32_t y = 0; done && y < image->info.height; y++)
        done = check_grey(image, y, error) && add_row(&table, image, y, error);
    done = done && list_labels(&table, regions, error);
    for (uint32_t i = 0; i < table.count; i++)
        tr_region_clear(&table.labels[i].region);
    free(table.labels);
    free(table.slots);
    if (done)
        return regions;
    tr_regions_unref(regions);
    return NULL;
}
