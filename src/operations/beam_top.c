#include "operations/beam_top.h"

#include "model/saturation.h"
#include "operations/accumulated.h"
#include "operations/saturation_level.h"

uint64_t tr_count_in_area(const tr_run *run, const tr_mask *mask, const tr_moments_settings *area)
{
    const tr_rect box = mask ? tr_moments_box(&run->job, area) : (tr_rect){0};
    uint64_t count = 0;
    for (uint32_t y = (uint32_t)box.y; y < box.y + box.height; y++) {
        if (tr_mask_count(mask, (tr_rect){box.x, (int32_t)y, box.width, 1}) == 0)
            continue;
        for (uint32_t x = (uint32_t)box.x; x < box.x + box.width; x++)
            count += tr_mask_holds(mask, x, y) && tr_mask_holds(run->job.mask, x, y) &&
                     tr_moments_hold(area, x, y);
    }
    return count;
}

bool tr_find_beam_top(const tr_run *run, const tr_moments_settings *area, tr_beam_top *top,
                      tr_error *error)
{
    const tr_image_info *info = &run->job.image->info;
    const uint32_t channels = tr_saturating_channels(info, &run->job.mix);
    const double level = tr_saturation_level(run->arguments, info);
    tr_job stored = run->job;
    stored.correction = NULL;
    stored.region = tr_moments_box(&run->job, area);
    for (uint32_t channel = 0; !tr_rect_is_empty(stored.region) && channel < info->channels;
         channel++) {
        if (!(channels >> channel & 1))
            continue;
        stored.mix = (tr_mix){.divisor = 1, .picked = channel};
        stored.mix.weights[channel] = 1;
        tr_stats_accumulator all;
        if (!tr_gather_stats(run->device, &stored, TR_AXIS_DEFAULT, &all, error))
            return false;
        if (level != 0) {
            top->near_full_scale |= all.max >= 0.98 * level;
            continue;
        }
        tr_moments_settings highest = *area;
        tr_moments_accumulator at_top;
        highest.low = highest.high = highest.offset = all.max;
        if (!tr_gather_moments(run->device, &stored, &highest, &at_top, error))
            return false;
        top->count = TR_MAX(top->count, at_top.count);
        top->near_full_scale |=
            info->whole_numbers && info->full_scale > 1 && all.max >= 0.98 * info->full_scale;
    }
    return true;
}
