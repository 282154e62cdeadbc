/* stats: count, sum, mean, sd and the extremes of each region, or a summary over the regions. */
#include "operations/operation.h"

#include "base/memory.h"
#include "operations/accumulated.h"
#include "operations/colour.h"
#include "operations/percentiles.h"
#include "operations/saturation_level.h"

#include <math.h>
#include <stdlib.h>

#define MOST_PERCENTILES 101

static bool has_no_repeats(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    for (size_t i = 0; i < argument->count; i++)
        for (size_t j = 0; j < i; j++)
            if (argument->numbers[i] == argument->numbers[j])
                return tr_fail(error, TR_ERROR_USAGE, "one is given twice");
    return true;
}

static const tr_parameter percentiles = {
    .name = "percentiles",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "P,P,…",
    .help = "add these percentiles, such as 5,50,95",
    .expected = "up to 101 numbers from 0 to 100, such as 5,50,95",
    .most = MOST_PERCENTILES,
    .high = 100,
    .check = has_no_repeats,
};

static const tr_parameter reference = {
    .name = "reference",
    .kind = TR_PARAMETER_TEXT,
    .value = "NAME",
    .help = "add each mean's ratio to this region's",
    .expected = "a region's name",
};

static const tr_parameter summary = {
    .name = "summary",
    .help = "one row over the regions' means, in place of their own",
};

static bool has_rows(const tr_arguments *arguments)
{
    return !tr_given(arguments, &summary);
}

static bool counts_saturated(const tr_arguments *arguments)
{
    return has_rows(arguments) && tr_has_saturation_level(arguments);
}

static bool is_summary(const tr_arguments *arguments)
{
    return !has_rows(arguments);
}

static const tr_column columns[] = {
    {"count", "Pixels", "", "How many pixels were measured.", .when = has_rows},
    {"skipped", "Skipped", "", "How many are masked or hold no data.", .when = has_rows},
    {"sum", "Sum", "value", "The sum of the values.", .when = has_rows},
    {"mean", "Mean", "value", "The sum over the count.", .when = has_rows},
    {"sd", "SD", "value", "The standard deviation, over n − 1.", .when = has_rows},
    {"min", "Minimum", "value", "The lowest value.", .when = has_rows},
    {"min_x", "Minimum x", "px", "The column of the first pixel that has it.", .when = has_rows},
    {"min_y", "Minimum y", "px", "That pixel's row.", .when = has_rows},
    {"max", "Maximum", "value", "The highest value.", .when = has_rows},
    {"max_x", "Maximum x", "px", "The column of the first pixel that has it.", .when = has_rows},
    {"max_y", "Maximum y", "px", "That pixel's row.", .when = has_rows},
    {"pN", "Percentile", "value", "The value below which N % of the pixels lie.",
     .each = &percentiles},
    {"net_mean", "Net mean", "value", "The mean less the background's.",
     .with = &tr_parameter_background, .when = has_rows},
    {"net_sum", "Net sum", "value", "The count times the net mean.",
     .with = &tr_parameter_background, .when = has_rows},
    {"ratio", "Ratio", "", "The mean over the reference's, both net of any background.",
     .with = &reference},
    {"saturated", "Saturated", "", "How many reach the level of --bits or --saturation.",
     .when = counts_saturated},
    {"cie_x", "x", "", "CIE 1931 x of the mean linear RGB.", &tr_parameter_colour,
     .when = has_rows},
    {"cie_y", "y", "", "Its CIE 1931 y.", &tr_parameter_colour, .when = has_rows},
    {"cie_u", "u′", "", "Its CIE 1976 u′.", &tr_parameter_colour, .when = has_rows},
    {"cie_v", "v′", "", "Its CIE 1976 v′.", &tr_parameter_colour, .when = has_rows},
    {"cct_k", "Colour temperature", "K",
     "The temperature of the nearest black body, if one is near.", &tr_parameter_colour,
     .when = has_rows},

    {"regions", "Regions", "", "How many regions have a mean.", .with = &summary},
    {"mean", "Mean", "value", "The mean of their means.", .with = &summary},
    {"min", "Lowest", "value", "The lowest of their means.", .with = &summary},
    {"min_roi", "Darkest region", "", "The region that has it.", .with = &summary},
    {"max", "Highest", "value", "The highest of their means.", .with = &summary},
    {"max_roi", "Brightest region", "", "The region that has it.", .with = &summary},
    {"min_over_max", "Lowest / highest", "", "The lowest over the highest.", .with = &summary},
    {"min_over_mean", "Lowest / mean", "", "The lowest over the mean.", .with = &summary},
    {"max_over_min", "Highest / lowest", "", "The highest over the lowest.", .with = &summary},
    {"delta_uv", "Δu′v′", "", "The greatest difference in colour between two regions.",
     &tr_parameter_colour, .when = is_summary},
    {0},
};

static bool check(const tr_arguments *arguments, tr_error *error)
{
    return has_rows(arguments) ||
           !(tr_given(arguments, &percentiles) || tr_given(arguments, &reference)) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--summary has no place for --percentiles or --reference");
}

/* The run's own `background` was added up in another order, and would not quite cancel itself. */
static double net_mean(const tr_run *run, const tr_region_accumulator *all, uint32_t index)
{
    const double mean = tr_stats_mean(&run->job, &all[index].stats);
    return run->background_index == TR_ALL_REGIONS
               ? mean
               : mean - tr_stats_mean(&run->job, &all[run->background_index].stats);
}

static void add_extreme(tr_table *table, double value, uint32_t at, uint32_t width)
{
    tr_table_add(table, tr_cell_real(value));
    tr_table_add(table, isnan(value) ? tr_cell_empty() : tr_cell_integer(at % width));
    tr_table_add(table, isnan(value) ? tr_cell_empty() : tr_cell_integer(at / width));
}

static void add_basics(const tr_run *run, uint32_t index, const tr_stats_accumulator *stats,
                       tr_result *result)
{
    const tr_job *job = &run->job;
    const tr_cell sum = tr_job_wide_sum_cell(job, stats->sum, stats->count);
    const double sd = tr_stats_sd(job, stats);
    if (sum.kind == TR_CELL_EMPTY || (stats->count > 1 && isnan(sd)))
        tr_result_warn_of(result, index,
                          "the sum or the sd is beyond a double's range, and is left empty");
    else if (sum.kind == TR_CELL_REAL && tr_job_is_whole(job))
        tr_result_warn_of(result, index, "the sum is beyond 2⁵³, and is rounded to 16 digits");
    tr_table *table = &result->table;
    tr_table_add(table, tr_cell_unsigned(stats->count));
    tr_table_add(
        table, tr_cell_unsigned(tr_region_count_sites(&run->regions->items[index], job->mix.sites) -
                                stats->count));
    tr_table_add(table, sum);
    TR_ADD_NUMBERS(table, tr_stats_mean(job, stats), sd);
    add_extreme(table, tr_stats_min(job, stats), stats->min_at, job->image->info.width);
    add_extreme(table, tr_stats_max(job, stats), stats->max_at, job->image->info.width);
}

static bool add_percentiles(const tr_run *run, uint32_t index, const tr_stats_accumulator *stats,
                            tr_table *table, tr_error *error)
{
    const tr_argument *wanted = tr_argument_for(run->arguments, &percentiles);
    double values[MOST_PERCENTILES];
    bool done = true;
    if (wanted && stats->count > 0) {
        tr_run one;
        done = tr_run_open_region(run, index, &one, error) &&
               tr_percentiles(one.device, &one.job, stats, wanted->numbers, wanted->count, values,
                              error);
        tr_run_close_region(&one);
    }
    for (size_t i = 0; done && wanted && i < wanted->count; i++)
        tr_table_add(table, tr_cell_real(stats->count > 0 ? values[i] : NAN));
    return done;
}

static bool add_rows(const tr_run *run, const tr_region_accumulator *all,
                     const tr_chromaticity *colours, tr_result *result, tr_error *error)
{
    const bool compared = tr_given(run->arguments, &reference);
    uint32_t other = 0;
    if (compared && !tr_run_find_region(run, &reference, &other, error))
        return false;
    const double divisor = compared ? net_mean(run, all, other) : NAN;
    if (compared)
        tr_warn_if_saturated(run, &reference, other, result);
    if (compared && !isnormal(divisor))
        tr_result_warn(result, "the reference %s, so there are no ratios",
                       divisor == 0 ? "has a mean of 0" : "has no mean");
    tr_table_reserve(&result->table, run->chosen_count);
    for (const uint32_t *index = run->chosen; index < run->chosen + run->chosen_count; index++) {
        const tr_stats_accumulator *stats = &all[*index].stats;
        const double net = net_mean(run, all, *index);
        add_basics(run, *index, stats, result);
        if (!add_percentiles(run, *index, stats, &result->table, error))
            return false;
        if (tr_given(run->arguments, &tr_parameter_background))
            TR_ADD_NUMBERS(&result->table, net, (double)stats->count * net);
        if (compared)
            TR_ADD_NUMBERS(&result->table, net / divisor);
        if (counts_saturated(run->arguments))
            tr_table_add(&result->table,
                         tr_cell_unsigned(
                             run->saturated
                                 ? tr_region_count_in(&run->regions->items[*index], run->saturated)
                                 : 0));
        if (colours)
            tr_add_colour_cells(&result->table, colours[*index]);
    }
    return true;
}

/* The background is no part of what is compared, so it is taken off and left out. */
static bool add_summary(const tr_run *run, const tr_region_accumulator *all,
                        const tr_chromaticity *colours, tr_result *result, tr_error *error)
{
    const uint32_t background = run->background_index;
    uint32_t count = 0;
    long double sum = 0;
    double low = NAN, high = NAN;
    const char *darkest = NULL, *brightest = NULL;
    for (const uint32_t *index = run->chosen; index < run->chosen + run->chosen_count; index++) {
        const double mean = net_mean(run, all, *index);
        if (*index != background && isnan(mean))
            tr_result_warn_of(result, *index, "it has no mean, and is left out of the summary");
        if (*index == background || isnan(mean))
            continue;
        darkest = mean >= low ? darkest : run->regions->items[*index].name;
        brightest = mean <= high ? brightest : run->regions->items[*index].name;
        low = fmin(low, mean);
        high = fmax(high, mean);
        sum += mean;
        count++;
    }
    const double mean = (double)(sum / count);
    tr_table *table = &result->table;
    tr_table_add(table, tr_cell_unsigned(count));
    TR_ADD_NUMBERS(table, mean, low);
    tr_table_add(table, tr_cell_text(darkest));
    TR_ADD_NUMBERS(table, high);
    tr_table_add(table, tr_cell_text(brightest));
    /* With a negative mean, the least even set of regions would have the best ratios. */
    if (low < 0)
        tr_result_warn(result, "the lowest mean is negative, so the summary has no ratios");
    const double least = low < 0 ? NAN : low;
    TR_ADD_NUMBERS(table, least / high, least / mean, high / least);
    double delta;
    if (colours && !tr_greatest_delta_uv(run, colours, background, &delta, error))
        return false;
    if (colours)
        TR_ADD_NUMBERS(table, delta);
    return true;
}

static bool run_all(const tr_run *run, tr_result *result, tr_error *error)
{
    /* One region alone is quicker through the wide loads that a whole box allows. */
    tr_region_accumulator alone = {0};
    tr_region_accumulator *many = NULL;
    const bool gathered = run->regions->count == 1
                              ? tr_run_region_stats(run, 0, &alone.stats, error)
                              : (many = tr_gather_regions(run->device, &run->job, run->regions,
                                                          false, error)) != NULL;
    tr_chromaticity *colours = NULL;
    const bool done = gathered &&
                      (!run->colours || (colours = tr_measure_colours(run, result, error))) &&
                      (has_rows(run->arguments) ? add_rows : add_summary)(run, many ? many : &alone,
                                                                          colours, result, error);
    free(colours);
    free(many);
    return done;
}

const tr_operation tr_operation_stats = {
    .name = "stats",
    .title = "Statistics",
    .summary = "Count, mean, sd, and the darkest and brightest pixel",
    .parameters = (const tr_parameter *const[]){&percentiles, &tr_parameter_background, &reference,
                                                &summary, &tr_parameter_colour, NULL},
    .columns = columns,
    .run_all = run_all,
    .pools = &summary,
    .check = check,
    .scales_values = true,
    .host_ns_per_pixel = 0.3,
};
