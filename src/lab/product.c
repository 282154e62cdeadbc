#include "lab/product.h"

#include "base/memory.h"
#include "lab/images.h"
#include "lab/verdict.h"
#include "operations/operations.h"

#include <math.h>
#include <string.h>

bool tr_lab_whole_image(tr_lab_trial *trial, tr_job *job, tr_error *error)
{
    *job = (tr_job){.image = trial->image,
                    .region = tr_image_bounds(trial->image),
                    .progress = trial->progress,
                    .timing = &trial->timing};
    return tr_mix_for(&(tr_values){0}, &trial->image->info, &job->mix, error);
}

static bool read_all(tr_lab_trial *trial, tr_error *error)
{
    tr_job job;
    uint32_t checksum = 0;
    const bool done = tr_lab_whole_image(trial, &job, error) &&
                      trial->device->backend->read_all(trial->device, &job, &checksum, error);
    trial->number = checksum;
    return done;
}

static bool check_checksum(tr_lab_trial *trial, tr_error *error)
{
    const uint32_t expected = tr_lab_oracle_checksum(trial->oracle);
    return trial->number == expected ||
           tr_lab_wrong(error, "its checksum is %u, not %u", (uint32_t)trial->number, expected);
}

const tr_lab_variant tr_lab_read_ceiling = {
    .name = "read-ceiling",
    .summary = "only reads: the speed that no reduction can beat",
    .runs_on_host = true,
    .run = read_all,
    .check = check_checksum,
};

const tr_lab_size tr_lab_ceiling_sweep[] = {
    {256, 256}, {640, 480}, {1024, 1024}, {2048, 2048}, {4096, 4096}, {8192, 8192}, {0},
};

/* By the figures that the judge gives. */
void tr_lab_say_best_share(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_point *best = NULL;
    for (const tr_lab_variant *const *each = report->experiment->variants; *each; each++) {
        const tr_lab_point *point = tr_lab_find(report, device, (*each)->name, NULL);
        if (point && *each != &tr_lab_read_ceiling &&
            (!best || (isfinite(best->ceiling_share) ? point->ceiling_share > best->ceiling_share
                                                     : point->wall_ms < best->wall_ms)))
            best = point;
    }
    if (best)
        tr_text_printf(out,
                       isfinite(best->ceiling_share) ? "The nearest to the read ceiling is %s"
                                                     : "The quickest operation is %s",
                       best->variant);
}

void tr_lab_judge_shares(const tr_lab_report *report, const char *device, tr_text *out)
{
    for (const tr_lab_variant *const *each = report->experiment->variants; *each; each++) {
        const tr_lab_point *point = tr_lab_find(report, device, (*each)->name, NULL);
        if (!point || *each == &tr_lab_read_ceiling)
            continue;
        const bool first = out->length == 0;
        tr_text_printf(out, first ? "%s " : ", %s ", point->variant);
        if (isfinite(point->ceiling_share))
            tr_text_printf(out, first ? "reaches %.0f %% of the read ceiling" : "%.0f %%",
                           100 * point->ceiling_share);
        else
            tr_text_printf(out, first ? "takes %s from request to result" : "%s",
                           tr_lab_time(point->wall_ms).text);
    }
}

bool tr_lab_need_rgb(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_is_map(trial->image) ||
           tr_fail(error, TR_ERROR_INPUT, "the image is not %s of 8 or 16 bits",
                   trial->variant->input == TR_LAB_MAP ? "a normal map" : "RGB");
}

static uint32_t line_count(const tr_lab_trial *trial)
{
    return trial->image->info.width + trial->image->info.height;
}

/* The totals, then the counts. */
#define BYTES_PER_LINE (sizeof(tr_total) + sizeof(uint32_t))

bool tr_lab_prepare_sums(tr_lab_trial *trial, tr_error *error)
{
    trial->memory = tr_alloc(line_count(trial), BYTES_PER_LINE, error);
    return trial->memory != NULL;
}

bool tr_lab_run_sums(tr_lab_trial *trial, tr_error *error)
{
    tr_total *totals = memset(trial->memory, 0, line_count(trial) * BYTES_PER_LINE);
    const tr_sums sums = {totals, (uint32_t *)(totals + line_count(trial))};
    tr_job job;
    return tr_lab_whole_image(trial, &job, error) &&
           trial->device->backend->sums(trial->device, &job, &sums, error);
}

bool tr_lab_check_both_sums(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_check_sums(trial, trial->memory, 0, line_count(trial), error);
}

bool tr_lab_evaluate(tr_lab_trial *trial, const tr_measurement *measurement, tr_error *error)
{
    const tr_evaluation how = {.acquired = trial->device, .progress = trial->progress};
    tr_result_unref(trial->result);
    trial->result = tr_evaluate(trial->evaluator, trial->image, measurement, &how, error);
    if (trial->result)
        trial->timing = trial->result->timing;
    return trial->result != NULL;
}

bool tr_lab_compare(const tr_table *table, size_t row, const char *column, double expected,
                    double tolerance, tr_error *error)
{
    const double got = tr_table_get(table, row, column);
    return fabs(got - expected) <= tolerance ||
           tr_lab_wrong(error, "its %s in row %zu is %.17g, not %.17g", column, row, got, expected);
}

static bool compare_spread(const tr_table *table, size_t row, const tr_lab_line *line,
                           tr_error *error)
{
    const double about_mean = line->squares - line->deviations * line->deviations / line->count;
    const double sd = sqrt(fmax(about_mean, 0) / (line->count - 1));
    return tr_lab_compare(table, row, "min", line->min, 0, error) &&
           tr_lab_compare(table, row, "max", line->max, 0, error) &&
           (line->count < 2 || tr_lab_compare(table, row, "sd", sd, 1e-7 * sd, error));
}

bool tr_lab_compare_lines(const tr_lab_trial *trial, const tr_table *table,
                          const tr_lab_line *lines, uint32_t count, tr_error *error)
{
    if (tr_table_row_count(table) != count)
        return tr_lab_wrong(error, "it has %zu sums, not %u", tr_table_row_count(table), count);
    const tr_image_info *info = &trial->image->info;
    const bool exact =
        !tr_sample_is_float(info->sample) && info->channels == 1 && !trial->oracle->flat;
    const bool spread = tr_table_find(table, "sd") >= 0;
    for (uint32_t row = 0; row < count; row++) {
        const tr_lab_line *line = &lines[row];
        if (!tr_lab_compare(table, row, "count", line->count, 0, error) ||
            !tr_lab_compare(table, row, "sum", line->sum, exact ? 0 : 1e-9 * line->magnitude,
                            error) ||
            (spread && line->count > 0 && !compare_spread(table, row, line, error)))
            return false;
    }
    return true;
}

bool tr_lab_check_profile(tr_lab_trial *trial, tr_error *error)
{
    const tr_image_info *info = &trial->image->info;
    const tr_lab_line *lines = tr_lab_oracle_lines(trial->oracle, error);
    return lines && tr_lab_compare_lines(trial, &trial->result->table, lines, info->width, error) &&
           tr_lab_compare_lines(trial, &trial->result->companion->table, lines + info->width,
                                info->height, error);
}

bool tr_lab_run_any(tr_lab_trial *trial, tr_error *error)
{
    tr_measurement any = {.operation = &tr_operation_any};
    const bool done =
        tr_arguments_set(&any.arguments, tr_parameter_find(any.operation->parameters, "above"),
                         &trial->threshold, 1, error) &&
        tr_lab_evaluate(trial, &any, error);
    tr_measurement_clear(&any);
    if (!done)
        return false;
    trial->number = tr_table_get(&trial->result->table, 0, "any") == 1;
    return true;
}

bool tr_lab_check_any(tr_lab_trial *trial, tr_error *error)
{
    const bool expected = tr_lab_oracle_summary(trial->oracle)->max > trial->threshold;
    return trial->number == expected || tr_lab_wrong(error, "its flag is %llu, not %d",
                                                     (unsigned long long)trial->number, expected);
}

bool tr_lab_run_stats(tr_lab_trial *trial, tr_error *error)
{
    if (!tr_lab_evaluate(trial, &(tr_measurement){.operation = &tr_operation_stats}, error))
        return false;
    const tr_table *table = &trial->result->table;
    const double at = tr_table_get(table, 0, "min_y") * trial->image->info.width +
                      tr_table_get(table, 0, "min_x");
    trial->number = isnan(at) ? TR_LAB_NOWHERE : (uint64_t)at;
    return true;
}

bool tr_lab_check_argmin(tr_lab_trial *trial, tr_error *error)
{
    const tr_lab_summary *summary = tr_lab_oracle_summary(trial->oracle);
    const uint64_t expected = summary->count > 0 ? summary->min_at : TR_LAB_NOWHERE;
    return trial->number == expected ||
           tr_lab_wrong(error, "it puts the minimum at pixel %lld, not %lld",
                        (long long)trial->number, (long long)expected);
}

bool tr_lab_run_normal(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_evaluate(trial, &(tr_measurement){.operation = &tr_operation_normal}, error);
}

bool tr_lab_compare_normal(tr_lab_trial *trial, tr_lab_normal sum, uint32_t step, double tolerance,
                           tr_error *error)
{
    const tr_lab_normal *expected = tr_lab_oracle_normal(trial->oracle, step);
    if (sum.count != expected->count)
        return tr_lab_wrong(error, "it counts %llu normals, not %llu",
                            (unsigned long long)sum.count, (unsigned long long)expected->count);
    const double off = hypot(hypot(sum.x - expected->x, sum.y - expected->y), sum.z - expected->z);
    if (!(off <= tolerance * (double)sum.count))
        return tr_lab_wrong(error, "its mean normal is off by %.3g", off / (double)sum.count);

    const tr_lab_normal *full = tr_lab_oracle_normal(trial->oracle, 1);
    const double cross =
        hypot(hypot(sum.y * full->z - sum.z * full->y, sum.z * full->x - sum.x * full->z),
              sum.x * full->y - sum.y * full->x);
    const double dot = sum.x * full->x + sum.y * full->y + sum.z * full->z;
    trial->point->error_deg = sum.count > 0 ? atan2(cross, dot) * 180 / M_PI : NAN;
    return true;
}

bool tr_lab_check_normal(tr_lab_trial *trial, tr_error *error)
{
    const tr_table *table = &trial->result->table;
    const double count = tr_table_get(table, 0, "count");
    tr_lab_normal sum = {.count = (uint64_t)count};
    /* Normals that cancel have no direction. */
    if (!isnan(tr_table_get(table, 0, "nx"))) {
        const double length = count * tr_table_get(table, 0, "length");
        sum.x = length * tr_table_get(table, 0, "nx");
        sum.y = length * tr_table_get(table, 0, "ny");
        sum.z = length * tr_table_get(table, 0, "nz");
    }
    return tr_lab_compare_normal(trial, sum, 1, 1e-6, error);
}
