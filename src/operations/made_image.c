#include "operations/made_image.h"

#include "base/memory.h"

#include <float.h>
#include <string.h>

const tr_column tr_made_image_columns[] = {
    {"frames", "Frames", "", .help = "How many frames went into the image."},
    {"width", "Width", "px", .help = "The image's width."},
    {"height", "Height", "px", .help = "Its height."},
    {"sample", "Sample type", "", .help = "The type that holds its values exactly."},
    {0},
};

static bool holds(tr_sample sample, double value)
{
    if (sample == TR_SAMPLE_F32)
        return isnan(value) || (fabs(value) <= FLT_MAX && (double)(float)value == value);
    return value >= 0 && value <= (sample == TR_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX) &&
           (double)(int32_t)value == value;
}

tr_sample tr_narrowest_sample(const double *values, uint64_t count, tr_sample least)
{
    /* Each type holds all that those before it do, so no value is looked at again. */
    for (uint64_t i = 0; least < TR_SAMPLE_F64; least++) {
        while (i < count && holds(least, values[i]))
            i++;
        if (i == count)
            break;
    }
    return least;
}

void tr_store_samples(const double *values, uint64_t count, tr_sample sample, void *samples)
{
    if (sample == TR_SAMPLE_U8)
        for (uint64_t i = 0; i < count; i++)
            ((uint8_t *)samples)[i] = (uint8_t)values[i];
    else if (sample == TR_SAMPLE_U16)
        for (uint64_t i = 0; i < count; i++)
            ((uint16_t *)samples)[i] = (uint16_t)values[i];
    else if (sample == TR_SAMPLE_F32)
        for (uint64_t i = 0; i < count; i++)
            ((float *)samples)[i] = (float)values[i];
    else
        memcpy(samples, values, count * sizeof *values);
}

bool tr_set_made_image(tr_result *result, tr_image_info info, const double *values, uint32_t frames,
                       tr_error *error)
{
    const uint64_t count = (uint64_t)info.width * info.height;
    info.channels = 1;
    info.sample = tr_narrowest_sample(values, count, info.sample);
    if (!(result->image = tr_image_new(&info, error)))
        return false;
    tr_store_samples(values, count, info.sample, result->image->pixels);
    tr_table_add(&result->table, tr_cell_integer(frames));
    tr_table_add(&result->table, tr_cell_integer(info.width));
    tr_table_add(&result->table, tr_cell_integer(info.height));
    tr_table_add(&result->table, tr_cell_text(tr_sample_names[info.sample]));
    return true;
}

double *tr_spread_over_box(const tr_region *region, const double *values, tr_error *error)
{
    const tr_rect box = region->box;
    double *all = tr_alloc(tr_rect_area(box), sizeof *all, error);
    for (uint64_t i = 0; all && i < tr_rect_area(box); i++)
        all[i] = NAN;
    for (size_t i = 0; all && i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        memcpy(all + (size_t)(run.y - (uint32_t)box.y) * box.width + (run.x - (uint32_t)box.x),
               values, run.length * sizeof *all);
        values += run.length;
    }
    return all;
}
