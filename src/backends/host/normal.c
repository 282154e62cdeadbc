/* The sum of unit normals, a run of pixels at a time. */
#include "backends/host/internal.h"

#include <float.h>
#include <math.h>

/* Not yet of unit length. A pixel to be skipped has a part that is not finite. */
typedef struct {
    double x[TR_RUN], y[TR_RUN], z[TR_RUN];
} normals;

TR_VECTORISED static void read_texels(const tr_image *image, const tr_normal_settings *settings,
                                      uint32_t x, uint32_t y, uint32_t count, normals *run)
{
    const double centre = settings->centre, unit_square = settings->unit_square;
    tr_host_read_channel(image, tr_normal_x_channel(settings, image->info.channels), x, y, count,
                         run->x);
    tr_host_read_channel(image, tr_normal_y_channel(settings, image->info.channels), x, y, count,
                         run->y);
    for (size_t i = 0; i < count; i++) {
        run->x[i] -= centre;
        run->y[i] -= centre;
    }
    if (settings->rebuild_z) {
        for (size_t i = 0; i < count; i++) {
            const double rest = unit_square - (run->x[i] * run->x[i] + run->y[i] * run->y[i]);
            run->z[i] = sqrt(rest > 0 ? rest : 0);
        }
        return;
    }
    tr_host_read_channel(image, 2, x, y, count, run->z);
    for (size_t i = 0; i < count; i++)
        run->z[i] -= centre;
}

TR_VECTORISED static void read_slopes(const tr_host_reader *reader,
                                      const tr_normal_settings *settings, uint32_t x, uint32_t y,
                                      uint32_t count, normals *run)
{
    const tr_image_info *info = &reader->job->image->info;
    const uint32_t above = TR_MAX(y, 1) - 1, below = TR_MIN(y + 1, info->height - 1);
    const double whole = settings->slope_x, half = whole / 2;
    const double down_scale = below - above == 2 ? settings->slope_y / 2 : settings->slope_y;
    tr_host_read_unmasked(reader, x, below, count, run->y);
    tr_host_read_unmasked(reader, x, above, count, run->z);
    /* At the image's edge a pixel stands in for its missing neighbour, over half the distance. */
    double row[TR_RUN + 2];
    tr_host_read_unmasked(reader, TR_MAX(x, 1) - 1, y, 1, row);
    tr_host_read_unmasked(reader, x, y, count, row + 1);
    tr_host_read_unmasked(reader, TR_MIN(x + count, info->width - 1), y, 1, row + count + 1);
    for (size_t i = 0; i < count; i++) {
        run->x[i] = (row[i] - row[i + 2]) * half;
        run->y[i] = (run->y[i] - run->z[i]) * down_scale;
        run->z[i] = fabs(row[i + 1]) <= DBL_MAX ? 1 : NAN;
    }
    if (x == 0)
        run->x[0] = (row[0] - row[2]) * whole;
    if (x + count == info->width)
        run->x[count - 1] = (row[count - 1] - row[count + 1]) * whole;
}

TR_VECTORISED static void add_run(const tr_host_reader *reader, const void *options, uint32_t x,
                                  uint32_t y, uint32_t count, void *into, bool each)
{
    const tr_normal_settings settings = *(const tr_normal_settings *)options;
    normals run;
    if (settings.as_map)
        read_texels(reader->job->image, &settings, x, y, count, &run);
    else
        read_slopes(reader, &settings, x, y, count, &run);
    tr_host_mask_values(reader->job->mask, x, y, count, NAN, run.z);

    uint64_t usable[TR_RUN], off_unit[TR_RUN], usable_count = 0, off_unit_count = 0;
    for (size_t i = 0; i < count; i++) {
        const double square = run.x[i] * run.x[i] + run.y[i] * run.y[i] + run.z[i] * run.z[i];
        const double shrink = 1 / sqrt(square);
        usable[i] = (square <= DBL_MAX) & (square >= settings.least_square);
        off_unit[i] = usable[i] & settings.as_map &
                      ((square < settings.short_square) | (square > settings.long_square));
        run.x[i] = usable[i] ? run.x[i] * shrink : 0;
        run.y[i] = usable[i] ? run.y[i] * shrink : 0;
        run.z[i] = usable[i] ? run.z[i] * shrink : 0;
        usable_count += usable[i];
        off_unit_count += off_unit[i];
    }
    tr_normal_accumulator *accumulators = into;
    if (each) {
        for (size_t i = 0; i < count; i++)
            tr_normal_accumulator_merge(
                &accumulators[i], &(tr_normal_accumulator){run.x[i], run.y[i], run.z[i], usable[i],
                                                           !usable[i], off_unit[i]});
        return;
    }
    tr_normal_accumulator_merge(accumulators,
                                &(tr_normal_accumulator){tr_host_add_up(run.x, count),
                                                         tr_host_add_up(run.y, count),
                                                         tr_host_add_up(run.z, count), usable_count,
                                                         count - usable_count, off_unit_count});
}

bool tr_host_normal(tr_device *device, const tr_job *job, const tr_normal_settings *settings,
                    tr_axis axis, tr_normal_accumulator *accumulators, tr_error *error)
{
    const tr_host_fold fold = {&tr_normal_accumulator_kind, add_run, settings};
    return tr_host_run_fold(device, job, &fold, axis, accumulators, error);
}
