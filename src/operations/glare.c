/* glare: the illuminance at the eye and its ratings of discomfort, or a list of the sources. */
#include "operations/operation.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/luminance.h"
#include "model/outline.h"
#include "numerics/glare_ratings.h"
#include "operations/accumulated.h"
#include "operations/glare_sources.h"
#include "operations/lens_choice.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* These four are evalglare's. */
#define USUAL_THRESHOLD 2000
#define HIGHEST_MULTIPLE 100
#define TASK_MULTIPLE 5
#define DIM_LUX 380

/* The staircase along the rim of a small fisheye image loses less than the rest. */
#define LEAST_COVERAGE 0.97

static bool check_threshold(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    char *unit, digits[TR_NUMBER_SIZE];
    const double number = tr_strtod(argument->text, &unit);
    unit += strspn(unit, " ");
    if (!(number > 0 && isfinite(number)) || (*unit && !tr_is_luminance_unit(unit)))
        return false;
    tr_text_printf(tidy, "%s%s", tr_format_double(number, digits),
                   *unit && number <= HIGHEST_MULTIPLE ? TR_LUMINANCE_UNIT : "");
    return true;
}

static const tr_parameter threshold = {
    .name = "threshold",
    .kind = TR_PARAMETER_TEXT,
    .value = "L",
    .help = "sources are above this many cd/m²; 100 or less is a multiple of the mean luminance, "
            "unless written as 50cd/m2",
    .expected = "a luminance such as 2000 or 50cd/m2, or a multiple of the mean such as 5",
    .usual = "2000",
    .check = check_threshold,
    .may_be_number = true,
};

static bool check_task(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    tr_outline outline;
    if (!strchr(argument->text, ':'))
        return argument->text[0];
    if (!tr_outline_parse(argument->text, &outline, error))
        return false;
    const bool is_one = outline.kind != TR_OUTLINE_GRID && outline.kind != TR_OUTLINE_POINTS;
    tr_outline_clear(&outline);
    return is_one;
}

static const tr_parameter task = {
    .name = "task",
    .kind = TR_PARAMETER_TEXT,
    .value = "ROI",
    .help = "sources are above five times this region's mean: its name, or a shape",
    .expected = "a region's name, or one shape such as circle:400,520,60",
    .check = check_task,
};

static const tr_parameter sources = {
    .name = "sources",
    .help = "a row for each source, the most light first, in place of the ratings",
};

static bool rates(const tr_arguments *arguments)
{
    return !tr_given(arguments, &sources);
}

static const tr_column columns[] = {
    {"illuminance", "Illuminance at the eye", "lx", "The light on a plane that faces the view.",
     .when = rates},
    {"mean_luminance", "Mean luminance", "value", "The view's mean, by solid angle.",
     .when = rates},
    {"background_luminance", "Background", "value", "The illuminance without the sources, over π.",
     .when = rates},
    {"sources", "Sources", "", "How many glare sources there are.", .when = rates},
    {"dgp", "DGP", "", "Daylight glare probability, from 0 to 1.", .when = rates},
    {"ugr", "UGR", "", "Unified glare rating; 0 without a source.", .when = rates},
    {"x", "x", "px", "The column of the centre of the source's light.", .with = &sources},
    {"y", "y", "px", "That centre's row.", .with = &sources},
    {"solid_angle", "Solid angle", "sr", "How much of the view the source takes.",
     .with = &sources},
    {"luminance", "Luminance", "value", "The source's mean, by solid angle.", .with = &sources},
    {"position_index", "Position index", "",
     "From 1 on the line of sight to 16; the higher, the less it glares.", .with = &sources},
    {0},
};

static bool check_glare(const tr_arguments *arguments, tr_error *error)
{
    if (tr_given(arguments, &threshold) && tr_given(arguments, &task))
        return tr_fail(error, TR_ERROR_USAGE, "--threshold and --task do not go together");
    return tr_check_lens_arguments(arguments, error);
}

/* The plain mean, which is what `stats` gives for the same region. */
static bool measure_task(const tr_run *run, double *mean, tr_error *error)
{
    const char *text = tr_string(run->arguments, &task);
    tr_run all = *run;
    tr_regions *own = NULL;
    tr_outline outline = {0};
    uint32_t index = 0;
    bool done;
    if (strchr(text, ':')) {
        done = (all.regions = own = tr_regions_new(error)) &&
               tr_outline_parse(text, &outline, error) &&
               tr_outline_add_regions(&outline, task.name, tr_image_bounds(run->job.image), own,
                                      error);
    } else {
        all.regions = run->given_regions;
        done = tr_run_find_region(&all, &task, &index, error);
    }
    tr_stats_accumulator stats = {0};
    done = done && tr_run_region_stats(&all, index, &stats, error);
    tr_outline_clear(&outline);
    tr_regions_unref(own);
    *mean = tr_stats_mean(&run->job, &stats);
    return done && (*mean > 0 || tr_fail(error, TR_ERROR_INPUT,
                                         "the task %s, so it sets no threshold; choose another "
                                         "region, or give --threshold",
                                         stats.count ? "is black" : "has no pixel with a value"));
}

static bool choose_threshold(const tr_glare_view *view, double *level, tr_error *error)
{
    const tr_arguments *arguments = view->run->arguments;
    double mean = 1;
    bool done = true;
    *level = USUAL_THRESHOLD;
    if (tr_given(arguments, &task)) {
        *level = TASK_MULTIPLE;
        done = measure_task(view->run, &mean, error);
    } else if (tr_given(arguments, &threshold)) {
        char *unit;
        *level = tr_strtod(tr_string(arguments, &threshold), &unit);
        done = *unit || *level > HIGHEST_MULTIPLE || tr_glare_view_mean(view, &mean, error);
    }
    /* A view without light has no sources. */
    *level = mean > 0 ? *level * mean : INFINITY;
    return done;
}

static tr_point centre_of(const tr_glare_source *source)
{
    return (tr_point){source->sums.sum_x / source->sums.flux,
                      source->sums.sum_y / source->sums.flux};
}

static double position_index_of(const tr_glare_view *view, const tr_glare_source *source)
{
    const tr_point centre = centre_of(source);
    double ray[3];
    tr_lens_ray(&view->lens, centre.x, centre.y, ray);
    return tr_position_index(ray);
}

static void list_sources(const tr_glare_view *view, tr_table *table)
{
    for (uint32_t i = 0; i < view->source_count; i++) {
        const tr_glare_source *source = &view->sources[i];
        const tr_point centre = centre_of(source);
        TR_ADD_NUMBERS(table, centre.x, centre.y, source->sums.solid_angle,
                       source->sums.flux / source->sums.solid_angle,
                       position_index_of(view, source));
    }
}

static void rate(const tr_glare_view *view, tr_result *result)
{
    tr_table *table = &result->table;
    if (view->all.count == 0) {
        TR_ADD_NUMBERS(table, NAN, NAN, NAN, NAN, NAN, NAN);
        return;
    }
    double sum = 0;
    for (uint32_t i = 0; i < view->source_count; i++) {
        const tr_glare_accumulator *own = &view->sources[i].sums;
        sum += pow(own->flux / position_index_of(view, &view->sources[i]), 2) / own->solid_angle;
    }
    const double illuminance = view->all.illuminance;
    const double background = view->background.illuminance / M_PI;
    const double ugr = tr_unified_glare_rating(sum, background);
    TR_ADD_NUMBERS(table, illuminance, view->all.flux / view->all.solid_angle, background);
    tr_table_add(table, tr_cell_unsigned(view->source_count));
    TR_ADD_NUMBERS(table, tr_daylight_glare_probability(sum, illuminance), ugr);
    if (isnan(ugr)) {
        result->why_empty[tr_table_find(table, "ugr")] = "There is no light outside the sources.";
        tr_result_warn(result, "there is no light outside the sources, so there is no UGR");
    }
    if (illuminance < DIM_LUX)
        tr_result_warn(result, "under %d lx reach the eye, and there DGP may understate the glare",
                       DIM_LUX);
}

static void warn_of_missing_light(const tr_glare_view *view, tr_result *result)
{
    const uint64_t skipped =
        tr_region_count_sites(view->seen->items, view->run->job.mix.sites) - view->all.count;
    const double coverage = view->all.projected / M_PI;
    if (view->all.count == 0) {
        tr_result_warn(result, "no pixel in the lens's view has a value");
        return;
    }
    if (skipped > 0)
        tr_result_warn(result, "%" PRIu64 " %s in view %s masked or without data, and %s no light",
                       skipped, skipped == 1 ? "pixel" : "pixels", skipped == 1 ? "is" : "are",
                       skipped == 1 ? "adds" : "add");
    if (coverage < LEAST_COVERAGE && rates(view->run->arguments))
        tr_result_warn(result,
                       "the pixels cover only %.0f %% of what lights the eye, so the illuminance "
                       "and the background are too low, and DGP and UGR are not the whole scene's",
                       floor(100 * coverage));
}

static void warn_of_clipping(const tr_glare_view *view, tr_result *result)
{
    const tr_mask *saturated = view->run->saturated;
    const uint64_t count = saturated ? tr_region_count_in(view->seen->items, saturated) : 0;
    uint32_t clipped = 0;
    for (uint32_t i = 0; count > 0 && i < view->source_count; i++)
        clipped += tr_region_count_in(view->sources[i].pixels, saturated) > 0;
    result->saturated = count;
    if (count > 0)
        tr_result_warn(result,
                       "%" PRIu64 " %s saturated%s, so the light and its glare are greater than "
                       "measured; add a shorter exposure",
                       count, count == 1 ? "pixel is" : "pixels are",
                       clipped == 0   ? " below the threshold and may hide a source"
                       : clipped == 1 ? " and a source is clipped"
                                      : " and several sources are clipped");
}

static bool keep_for_display(const tr_glare_view *view, tr_result *result, tr_error *error)
{
    bool done = (result->sources = tr_regions_new(error)) &&
                (result->source_centres = tr_alloc(view->source_count, sizeof(tr_point), error));
    for (uint32_t i = 0; done && i < view->source_count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%u", i + 1);
        tr_region named = *view->sources[i].pixels, copy;
        named.name = number;
        done =
            tr_region_copy(&named, &copy, error) && tr_regions_add(result->sources, &copy, error);
        result->source_centres[i] = centre_of(&view->sources[i]);
    }
    return done;
}

static bool run_glare(const tr_run *run, tr_result *result, tr_error *error)
{
    if (!tr_is_luminance_unit(run->unit))
        return tr_fail(error, TR_ERROR_USAGE,
                       "glare needs values in cd/m2, so it takes no --over and no other --unit");
    tr_glare_view view = {.run = run};
    double level;
    const bool done = tr_choose_lens(run->arguments, &run->job.image->info, &view.lens, error) &&
                      tr_glare_view_open(&view, error) && choose_threshold(&view, &level, error) &&
                      tr_glare_view_find_sources(&view, level, error) &&
                      (!run->for_display || keep_for_display(&view, result, error));
    if (done) {
        warn_of_clipping(&view, result);
        warn_of_missing_light(&view, result);
        if (rates(run->arguments))
            rate(&view, result);
        else
            list_sources(&view, &result->table);
    }
    tr_glare_view_close(&view);
    return done;
}

const tr_operation tr_operation_glare = {
    .name = "glare",
    .title = "Glare",
    .summary = "Find a view's glare sources, its illuminance at the eye, DGP and UGR",
    .parameters = (const tr_parameter *const[]){&tr_parameter_projection, &tr_parameter_fov,
                                                &threshold, &task, &sources, NULL},
    .columns = columns,
    .run = run_glare,
    .check = check_glare,
    .count_saturated = tr_warns_of_saturation_itself,
    .scales_values = true,
    .needs_luminance = true,
    .reference = &task,
    .host_ns_per_pixel = 2.5,
};
