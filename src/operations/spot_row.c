#include "operations/spot_row.h"

#include "operations/accumulated.h"

#include <math.h>

const tr_parameter tr_parameter_spot_above = {
    .name = "above",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "T",
    .help = "the threshold (halfway from the minimum to the maximum)",
    .expected = "a number",
};

bool tr_spot_threshold(const tr_run *run, const tr_stats_accumulator *all, double *threshold,
                       tr_result *result, tr_error *error)
{
    *threshold = tr_number(run->arguments, &tr_parameter_spot_above,
                           tr_stats_min(&run->job, all) / 2 + tr_stats_max(&run->job, all) / 2);
    return isnan(*threshold) ||
           tr_arguments_set(&result->arguments, &tr_parameter_spot_above, threshold, 1, error);
}

tr_point tr_spot_centroid(const tr_job *job, const tr_spot *spot, tr_point weighted,
                          tr_point places, tr_rect origin)
{
    const double shift = tr_job_device_offset(job);
    const double weight = spot->sum.rounded + spot->sum.rest + shift * (double)spot->count;
    return (tr_point){(weighted.x + shift * places.x) / weight + origin.x,
                      (weighted.y + shift * places.y) / weight + origin.y};
}

tr_spot tr_spot_from_lattice(const tr_lattice *lattice, tr_spot spot)
{
    spot.box = tr_lattice_rect(lattice, spot.box);
    spot.centroid = tr_lattice_point(lattice, spot.centroid);
    return spot;
}

bool tr_add_spot_cells(tr_table *table, const tr_job *job, tr_spot *spot)
{
    const tr_rect box = spot->box;
    const double x = spot->centroid.x - box.x, y = spot->centroid.y - box.y;
    /* Only weights of both signs can put a centroid outside. */
    const bool inside = x > -0.5 && x < box.width - 0.5 && y > -0.5 && y < box.height - 0.5;
    if (!inside)
        spot->centroid = (tr_point){NAN, NAN};
    tr_table_add(table, tr_cell_unsigned(spot->count));
    tr_table_add(table, tr_job_wide_sum_cell(job, spot->sum, spot->count));
    tr_table_add(table, tr_job_wide_mean_cell(job, spot->sum, spot->count));
    TR_ADD_NUMBERS(table, spot->centroid.x, spot->centroid.y);
    if (spot->count > 0)
        TR_ADD_NUMBERS(table, box.x, box.y, box.width, box.height);
    else
        TR_ADD_NUMBERS(table, NAN, NAN, NAN, NAN);
    return inside || spot->count == 0;
}

void tr_add_spot_scale_cells(tr_table *table, const tr_run *run, const tr_spot *spot)
{
    const tr_scale *scale = &run->scale;
    /* A site of a mosaic stands for the pixels of the other colours around it too. */
    const double pixels = run->job.mix.sites ? 4.0 / __builtin_popcount(run->job.mix.sites) : 1;
    if (tr_scale_is_set(scale))
        TR_ADD_NUMBERS(table, spot->centroid.x * scale->x, spot->centroid.y * scale->y,
                       (double)spot->count * pixels * scale->x * scale->y);
}
