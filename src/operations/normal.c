/* The average normal: of the region, or of each of its columns or rows. */
#include "operations/operations.h"

#include "backends/accumulator.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define DEGREES (180 / M_PI)

/* A part of a mean of unit vectors that is smaller than this is rounding, and has no direction. */
#define ROUNDING 1e-12

static bool choose_defaults(const tr_image_info *info, tr_normal_options *options, tr_error *error)
{
    const bool could_be_map = info->channels >= (options->rebuild_z ? 2 : 3);
    if (options->surface == TR_SURFACE_AUTO)
        options->surface = could_be_map ? TR_SURFACE_MAP : TR_SURFACE_HEIGHT;
    if (options->surface == TR_SURFACE_MAP && !could_be_map)
        return tr_fail(error, TR_ERROR_INPUT,
                       "a grey image is not a normal map; read it as heights (--as height)");
    if (options->surface == TR_SURFACE_HEIGHT && !options->has_height_scale) {
        options->has_height_scale = true;
        options->height_scale = info->sample == TR_SAMPLE_U16 ? 1.0 / 257 : 1;
    }
    return true;
}

static tr_normal_settings settings_for(const tr_job *job, const tr_normal_options *options)
{
    if (options->surface == TR_SURFACE_HEIGHT) {
        const double scale = options->height_scale / tr_job_divisor(job);
        return (tr_normal_settings){.slope_x = scale, .slope_y = scale};
    }
    const tr_image_info *info = &job->image->info;
    const bool is_signed = tr_image_has_negative(job->image);
    const double unit = is_signed ? info->full_scale : info->full_scale / 2;
    return (tr_normal_settings){
        .centre = is_signed ? 0 : unit,
        .unit_square = unit * unit,
        .least_square = unit * unit / 100,
        .short_square = unit * unit * 0.85 * 0.85,
        .long_square = unit * unit * 1.15 * 1.15,
        .as_map = true,
        .rebuild_z = options->rebuild_z,
    };
}

static void add_direction(tr_table *table, const tr_normal_accumulator *accumulator, bool flip_y)
{
    const double count = (double)accumulator->count;
    /* Adding 0 turns −0 into 0, which keeps an azimuth of 180° from reading −180°. */
    const double x = accumulator->x / count,
                 y = (flip_y ? -accumulator->y : accumulator->y) / count + 0.0;
    const double z = accumulator->z / count;
    const double lean = hypot(x, y), length = hypot(lean, z);
    const double divisor = length > ROUNDING ? length : NAN;
    tr_table_add(table, tr_cell_real(x / divisor));
    tr_table_add(table, tr_cell_real(y / divisor));
    tr_table_add(table, tr_cell_real(z / divisor));
    tr_table_add(table, tr_cell_real(length > 1 ? 1 : length));
    tr_table_add(table, tr_cell_real(length > ROUNDING ? atan2(lean, z) * DEGREES : NAN));
    tr_table_add(table, tr_cell_real(lean > ROUNDING ? atan2(y, x) * DEGREES : NAN));
    tr_table_add(table, tr_cell_unsigned(accumulator->count));
}

static void fill_table(const tr_job *job, const tr_normal_accumulator *accumulators,
                       tr_result *result)
{
    const tr_axis axis = result->request.axis;
    const tr_normal_options *options = &result->request.normal;
    const bool by_line = axis != TR_AXIS_DEFAULT;
    const uint32_t start = (uint32_t)(axis == TR_AXIS_ROWS ? job->region.y : job->region.x);
    tr_table *table = &result->table;
    if (by_line)
        tr_table_add_columns(table, axis == TR_AXIS_ROWS ? "y" : "x");
    tr_table_add_columns(table, "nx,ny,nz,length,tilt_deg,azimuth_deg,count");
    if (by_line)
        tr_add_position_column(result);
    for (uint32_t line = 0; line < tr_accumulator_count(job, axis); line++) {
        if (by_line)
            tr_table_add(table, tr_cell_integer(start + line));
        add_direction(table, &accumulators[line],
                      options->surface == TR_SURFACE_MAP && options->green_down);
        if (by_line)
            tr_add_position_cell(result, axis, start + line);
    }
}

static void warn(const tr_normal_accumulator *all, tr_result *result)
{
    const tr_normal_options *options = &result->request.normal;
    if (options->surface == TR_SURFACE_HEIGHT) {
        if (options->green_down || options->rebuild_z)
            tr_result_warn(result, "read as heights, so the options for normal maps do nothing");
        return;
    }
    if (result->request.correction)
        tr_result_warn(result, "read as a normal map, so the dark and flat frames do nothing");
    if (options->has_height_scale)
        tr_result_warn(result, "read as a normal map, so the height scale does nothing");
    if (all->off_unit > all->count / 4 || all->skipped > all->count)
        tr_result_warn(
            result,
            "%u %% of the texels are far from unit length, so this may not be a normal "
            "map",
            (uint32_t)(100 * (all->off_unit + all->skipped) / (all->count + all->skipped)));
}

bool tr_run_normal(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_request *request = &result->request;
    if (!choose_defaults(&job->image->info, &request->normal, error))
        return false;
    const tr_normal_settings settings = settings_for(job, &request->normal);
    const uint32_t count = tr_accumulator_count(job, request->axis);
    tr_normal_accumulator *accumulators = tr_alloc(count, sizeof *accumulators, error);
    tr_normal_accumulator all = {0};
    bool done = accumulators &&
                device->backend->normal(device, job, &settings, request->axis, accumulators, error);
    if (done) {
        tr_accumulators_merge(&tr_normal_accumulator_kind, &all, accumulators, count, true);
        done = tr_check_visited(device, job, all.count + all.skipped, error);
    }
    if (done) {
        fill_table(job, accumulators, result);
        warn(&all, result);
    }
    free(accumulators);
    return done && tr_table_ok(&result->table, error);
}
