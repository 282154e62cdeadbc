#include "analysis/region_runs.h"

#include "analysis/combining.h"
#include "analysis/curves.h"
#include "analysis/reading.h"
#include "analysis/rows.h"
#include "analysis/units.h"

#include <inttypes.h>

static void warn_of_frame(tr_result *result, const char *role, const tr_argument *given)
{
    if (given)
        tr_result_warn_of_file(result, role, &((const tr_image *)given->content)->info);
}

static void warn_of_inputs(const tr_run *run, const tr_region_set *set, tr_result *result)
{
    const tr_image_info *info = &run->job.image->info;
    tr_result_warn_of_file(result, "", info);
    warn_of_frame(result, "the dark frame: ", tr_argument_for(run->arguments, &tr_parameter_dark));
    warn_of_frame(result, "the flat field: ", tr_argument_for(run->arguments, &tr_parameter_flat));
    warn_of_frame(result, "the second image: ", tr_second_image_of(run->arguments));
    tr_warn_of_units(run->arguments, info, result);
    if (set->note.length > 0)
        tr_result_warn(result, "%s", set->note.data);
    if (tr_given(run->arguments, &tr_parameter_background) && isnan(run->background))
        tr_result_warn(result, "the background has no pixel with a value");
    if (run->background_index != TR_ALL_REGIONS)
        tr_warn_if_saturated(run, &tr_parameter_background, run->background_index, result);
    for (const uint32_t *index = run->chosen; index < run->chosen + run->chosen_count; index++) {
        const tr_region *region = &set->regions->items[*index];
        const tr_rect box = region->box;
        if (region->area == 0)
            tr_result_warn_of(result, *index, "it holds no pixel of the %u×%u image", info->width,
                              info->height);
        else if (tr_region_count_sites(region, run->job.mix.sites) == 0)
            tr_result_warn_of(result, *index, "it holds none of the mosaic's %s sites",
                              tr_channel_names[tr_values_of(run->arguments).channel]);
        else if (region->is_cut && set->named)
            tr_result_warn_of(result, *index, "it sticks out of the %u×%u image, and is clipped",
                              info->width, info->height);
        else if (region->is_cut)
            tr_result_warn(
                result, "the region sticks out of the %u×%u image, and is clipped to %d,%d,%u,%u",
                info->width, info->height, box.x, box.y, box.width, box.height);
    }
}

static void warn_of_saturation(tr_result *result, uint32_t region, uint64_t count)
{
    if (count > 0)
        tr_result_warn_of(result, region, "%" PRIu64 " %s saturated", count,
                          count == 1 ? "pixel is" : "pixels are");
}

typedef struct {
    tr_pixel_caches *caches;
    const tr_operation *operation;
    const uint64_t *streamed_saturated;
    tr_rows_gathering rows;
    tr_mask *transparent; /* the usable pixels whose alpha is 0; NULL for none */
} running;

static void warn_of_transparency(const running *work, const tr_run *run, tr_result *result)
{
    for (uint32_t i = 0; work->transparent && i < run->chosen_count; i++) {
        const uint32_t index = run->chosen[i];
        const uint64_t count = tr_region_count_in(&run->regions->items[index], work->transparent);
        if (count > 0)
            tr_result_warn_of(
                result, index, "%" PRIu64 " fully transparent %s counted; --mask alpha skips %s",
                count, count == 1 ? "pixel is" : "pixels are", count == 1 ? "it" : "them");
    }
}

static bool count_saturated(const running *work, const tr_run *one, const tr_result *part,
                            uint64_t *count, tr_error *error)
{
    *count = work->streamed_saturated ? *work->streamed_saturated : 0;
    if (one->saturated && work->operation->count_saturated)
        return work->operation->count_saturated(one, part, count, error);
    if (one->saturated)
        *count = tr_region_count_in(one->region, one->saturated);
    return true;
}

static tr_result *run_region(const running *work, const tr_run *one, tr_error *error)
{
    tr_result *part = tr_operation_apply(work->operation, one, error);
    uint64_t saturated;
    if (!part || !count_saturated(work, one, part, &saturated, error)) {
        tr_result_unref(part);
        return NULL;
    }
    work->rows.result->saturated += saturated + part->saturated;
    warn_of_saturation(part, TR_ALL_REGIONS, saturated);
    if (part->companion) {
        warn_of_inputs(one, work->rows.set, part->companion);
        warn_of_transparency(work, one, part->companion);
        warn_of_saturation(part->companion, TR_ALL_REGIONS, saturated);
    }
    return tr_add_curves(work->caches, work->operation, one, part, error);
}

static bool run_each(running *work, const tr_run *all, tr_error *error)
{
    bool done = true;
    for (uint32_t i = 0; done && i < all->chosen_count; i++) {
        const uint32_t index = all->chosen[i];
        if (all->regions->items[index].area == 0)
            continue;
        tr_run one;
        done = tr_run_open_region(all, index, &one, error) &&
               tr_progress_check(all->job.progress, error);
        one.chosen = &all->chosen[i];
        one.chosen_count = 1;
        done = done && tr_rows_add_region(&work->rows, index, run_region(work, &one, error), error);
        tr_run_close_region(&one);
    }
    return done;
}

static bool run_all(running *work, const tr_run *all, tr_error *error)
{
    const tr_operation *operation = work->operation;
    tr_result *part = tr_operation_begin(operation, all, error);
    if (!part || !operation->run_all(all, part, error)) {
        tr_result_unref(part);
        return false;
    }
    for (uint32_t i = 0; all->saturated && i < all->chosen_count; i++) {
        const uint64_t count =
            tr_region_count_in(&all->regions->items[all->chosen[i]], all->saturated);
        work->rows.result->saturated += count;
        warn_of_saturation(part, all->chosen[i], count);
    }
    return tr_rows_add_all(&work->rows, part,
                           operation->pools && tr_given(all->arguments, operation->pools), error);
}

bool tr_run_regions(tr_pixel_caches *caches, const tr_operation *operation, tr_run *run,
                    const tr_region_set *set, const uint64_t *streamed_saturated, tr_result *result,
                    tr_error *error)
{
    if (!tr_run_measure_background(run, error))
        return false;
    warn_of_inputs(run, set, result);
    running work = {
        caches, operation, streamed_saturated, {.result = result, .set = set, .run = run}, NULL};
    /* A stream gives way to the whole frame when it meets a transparent pixel. */
    if (run->job.image->pixels && !(operation->reads_alpha && operation->reads_alpha(run)) &&
        !tr_prepare_transparent(caches, &run->job, run->usable, &work.transparent, error))
        return false;
    warn_of_transparency(&work, run, result);
    const bool done = (operation->run ? run_each : run_all)(&work, run, error) &&
                      tr_rows_finish(&work.rows, operation, error);
    tr_rows_clear(&work.rows);
    tr_mask_unref(work.transparent);
    return done;
}
