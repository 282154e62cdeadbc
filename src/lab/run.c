/* Goes through a plan: each size, on each device, under each setting, each variant. Variants that
 * are compared thus run one straight after the other. */
#include "lab/plan.h"

#include "lab/images.h"
#include "lab/product.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    tr_evaluator *evaluator;
    const tr_lab_plan *plan;
    tr_progress *progress;
    tr_lab_listener listener;
    void *context;
    uint32_t device_count;
    const tr_device_info *devices[TR_MAX_DEVICES];
    uint64_t work_done, work;

    tr_lab_size size;
    tr_lab_oracle
        oracles[TR_LAB_INPUT_COUNT]; /* at that size; each image is made when first needed */
    double ceiling_gb_per_s;         /* at that size, on the current device */
} running;

static bool find_devices(running *run, tr_error *error)
{
    const tr_lab_plan *plan = run->plan;
    const tr_device_list *list = tr_devices_list(tr_evaluator_devices(run->evaluator));
    for (uint32_t i = 0; i < (plan->device_count ? plan->device_count : list->count); i++) {
        const tr_device_info *info = plan->device_count
                                         ? tr_device_list_find(list, plan->devices[i], error)
                                         : &list->devices[i];
        if (!info)
            return false;
        uint32_t at = 0;
        while (at < run->device_count && run->devices[at] != info)
            at++;
        run->devices[at] = info;
        run->device_count = TR_MAX(run->device_count, at + 1);
    }
    return true;
}

static tr_image *make_image(const running *run, const tr_lab_variant *variant, tr_error *error)
{
    const tr_lab_plan *plan = run->plan;
    const bool rgb = tr_lab_plan_wants_rgb(plan, variant);
    if (plan->image)
        return rgb ? tr_image_ref(plan->image) : tr_lab_to_grey(plan->image, error);
    if (!rgb)
        return tr_lab_noise(run->size, plan->sample, error);
    if (variant->input == TR_LAB_COLOUR || variant->input == TR_LAB_ENCODED)
        return tr_lab_colour_noise(run->size, error);
    return tr_lab_normal_map(run->size, variant->input == TR_LAB_MAP ? TR_SAMPLE_U8 : plan->sample,
                             error);
}

/* Inputs that differ only in how they are read have the same image. */
static tr_lab_oracle *oracle_for(running *run, const tr_lab_variant *variant, tr_error *error)
{
    const tr_lab_input input = variant->input;
    tr_lab_oracle *oracle = &run->oracles[input];
    if (oracle->image)
        return oracle;
    const bool rgb = tr_lab_plan_wants_rgb(run->plan, variant);
    tr_image *made = run->oracles[!rgb                      ? TR_LAB_GREY
                                  : input == TR_LAB_ENCODED ? TR_LAB_COLOUR
                                                            : input]
                         .image;
    if (!(oracle->image = made ? tr_image_ref(made) : make_image(run, variant, error)))
        return NULL;
    const tr_image_info *info = &oracle->image->info;
    const tr_lab_size size = {info->width, info->height};
    if (input == TR_LAB_CIRCLE)
        return (oracle->mask = tr_lab_circle(size, error)) ? oracle : NULL;
    if (input == TR_LAB_ENCODED && rgb)
        return (oracle->light = tr_transfer_table_new(&info->transfer, info->full_scale, error))
                   ? oracle
                   : NULL;
    if (input != TR_LAB_FRAMED)
        return oracle;
    oracle->dark = tr_lab_frame(size, info->sample, 0.01F, error);
    oracle->flat = oracle->dark ? tr_lab_frame(size, info->sample, 0.7F, error) : NULL;
    return oracle->flat ? oracle : NULL;
}

static tr_lab_point untimed_point(const tr_lab_trial *trial, const tr_device_info *device)
{
    const tr_image_info *info = &trial->image->info;
    tr_lab_point point = {.variant = trial->variant->name,
                          .setting = trial->setting,
                          .device_kind = device->kind,
                          .sample = info->sample,
                          .channels = info->channels,
                          .size = {info->width, info->height}};
    snprintf(point.device, sizeof point.device, "%s", device->id);
    point.median_ms = point.q1_ms = point.q3_ms = point.kernel_ms = point.wall_ms = NAN;
    point.upload_ms = point.download_ms = point.setup_ms = NAN;
    point.gb_per_s = point.ceiling_share = point.error_deg = NAN;
    return point;
}

static bool run_point(running *run, const tr_device_info *device, const tr_lab_setting *setting,
                      const tr_lab_variant *variant, tr_error *error)
{
    tr_lab_oracle *oracle = oracle_for(run, variant, error);
    if (!oracle)
        return false;
    tr_devices *devices = tr_evaluator_devices(run->evaluator);
    tr_timing starting = {0};
    tr_lab_trial trial = {.variant = variant,
                          .setting = setting,
                          .image = oracle->image,
                          .oracle = oracle,
                          .evaluator = run->evaluator,
                          .device = tr_devices_acquire(devices, device->id, &starting, error),
                          .progress = run->progress};
    tr_lab_point point = untimed_point(&trial, device);
    trial.point = &point;
    if (!trial.device) {
        point.status = TR_LAB_FAILED;
        snprintf(point.reason, sizeof point.reason, "%s", error->message);
    } else {
        const bool going = tr_lab_measure(&trial, run->plan, error);
        tr_devices_release(devices, trial.device, going && point.status == TR_LAB_FAILED);
        if (!going)
            return false;
    }
    if (variant == &tr_lab_read_ceiling)
        run->ceiling_gb_per_s = point.gb_per_s;
    point.ceiling_share = point.gb_per_s / run->ceiling_gb_per_s;
    return tr_progress_step(run->progress, run->work_done, run->work, error) &&
           run->listener(run->context, &point, error);
}

/* A guess at how long a point takes: its budget, and more for a large image. */
static uint64_t work_at(tr_lab_size size)
{
    return 1 + ((uint64_t)size.width * size.height >> 22);
}

/* With `rehearsing`, only counts the work. */
static bool run_device(running *run, const tr_device_info *device, bool rehearsing, tr_error *error)
{
    const tr_lab_experiment *experiment = run->plan->experiment;
    const tr_lab_setting *setting = experiment->settings;
    run->ceiling_gb_per_s = NAN;
    do {
        for (const tr_lab_variant *const *variant = experiment->variants; *variant; variant++) {
            /* What the host can never run is listed once, not under each setting. */
            const bool never = device->kind == TR_DEVICE_HOST && !(*variant)->runs_on_host;
            if (!tr_lab_plan_chooses(run->plan, *variant) ||
                (never && setting != experiment->settings))
                continue;
            *(rehearsing ? &run->work : &run->work_done) += never ? 0 : work_at(run->size);
            if (!rehearsing && !run_point(run, device, never ? NULL : setting, *variant, error))
                return false;
        }
    } while (setting && (++setting)->name);
    return true;
}

static bool run_sizes(running *run, const tr_lab_size *sizes, bool rehearsing, tr_error *error)
{
    bool going = true;
    for (; going && sizes->width > 0; sizes++) {
        run->size = *sizes;
        for (uint32_t i = 0; going && i < run->device_count; i++)
            going = run_device(run, run->devices[i], rehearsing, error);
        for (size_t input = 0; input < TR_LAB_INPUT_COUNT; input++)
            tr_lab_oracle_clear(&run->oracles[input]);
    }
    return going;
}

bool tr_lab_run(tr_evaluator *evaluator, const tr_lab_plan *plan, tr_progress *progress,
                tr_lab_listener listener, void *context, tr_error *error)
{
    running run = {.evaluator = evaluator,
                   .plan = plan,
                   .progress = progress,
                   .listener = listener,
                   .context = context};
    tr_lab_size one[2] = {plan->size};
    if (plan->image)
        one[0] = (tr_lab_size){plan->image->info.width, plan->image->info.height};
    const tr_lab_size *sizes = one[0].width > 0 ? one : plan->experiment->sweep;
    return tr_lab_plan_check(plan, error) && find_devices(&run, error) &&
           run_sizes(&run, sizes, true, error) && run_sizes(&run, sizes, false, error);
}
