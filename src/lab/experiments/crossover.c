/* When a GPU is worth the upload: the product's sums, timed in three ways. */
#include "lab/experiments/experiments.h"

#include "lab/product.h"
#include "lab/verdict.h"

#include <math.h>
#include <string.h>

static bool forget_image(tr_lab_trial *trial, tr_error *error)
{
    (void)error;
    if (trial->bench)
        tr_workbench_forget_image(trial->bench);
    return true;
}

#define SUMS                                                                                       \
    .runs_on_host = true, .prepare = tr_lab_prepare_sums, .run = tr_lab_run_sums,                  \
    .check = tr_lab_check_both_sums

static const tr_lab_variant kernel_only = {
    .name = "kernel-only",
    .summary = "the kernels' own time",
    .by_kernel_time = true,
    SUMS,
};

static const tr_lab_variant resident = {
    .name = "resident",
    .summary = "from the launch to the sums on the host, with the image already there",
    SUMS,
};

static const tr_lab_variant with_upload = {
    .name = "with-upload",
    .summary = "the same, but first the image is sent",
    .reset = forget_image,
    SUMS,
};

/* The fastest point like this one on another device that is no GPU. */
static const tr_lab_point *rival_of(const tr_lab_report *report, const tr_lab_point *point)
{
    const tr_lab_query query = {.variant = point->variant, .size = point->size};
    const tr_lab_point *best = NULL;
    for (const tr_lab_point *each = report->points; each < report->points + report->count; each++)
        if (tr_lab_matches(each, query) && each->device_kind != TR_DEVICE_GPU &&
            strcmp(each->device, point->device) != 0 &&
            (!best || each->median_ms < best->median_ms))
            best = each;
    return best;
}

/* Appends the size from which the device wins at every size that was tried. */
static void say_from_where(const tr_lab_report *report, const tr_lab_point *largest, tr_text *out)
{
    const tr_lab_query query = {.device = largest->device, .variant = largest->variant};
    const tr_lab_point *since = NULL;
    uint32_t sizes = 0, wins = 0;
    for (const tr_lab_point *each = report->points; each <= largest; each++) {
        const tr_lab_point *rival = tr_lab_matches(each, query) ? rival_of(report, each) : NULL;
        if (!rival)
            continue;
        const bool won = each->median_ms < rival->median_ms;
        since = !won ? NULL : since ? since : each;
        sizes++;
        wins += won;
    }
    if (sizes > 1 && wins == sizes)
        tr_text_append(out, "wins at every size");
    else if (sizes > 1 && since)
        tr_text_printf(out, "wins from %u×%u", since->size.width, since->size.height);
    else
        tr_text_append(out, since ? "wins" : "loses");
}

static void say_uses(const tr_lab_report *report, const tr_lab_point *first,
                     const tr_lab_point *again, tr_text *out)
{
    const tr_lab_point *rival_first = rival_of(report, first),
                       *rival_again = rival_of(report, again);
    if (!rival_first || !rival_again || first->median_ms < rival_first->median_ms)
        return;
    const double behind = first->median_ms - rival_first->median_ms;
    const double gain = rival_again->median_ms - again->median_ms;
    if (gain > 0)
        tr_text_printf(out, " until one upload is used %.0f times", 2 + floor(behind / gain));
    else
        tr_text_append(out, " however often one upload is used");
}

/* The GPUs are the challengers, or else the first device. */
static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_point *kernel = tr_lab_find(report, device, kernel_only.name, NULL);
    const tr_lab_point *again = tr_lab_find(report, device, resident.name, NULL);
    const tr_lab_point *first = tr_lab_find(report, device, with_upload.name, NULL);
    if (!kernel || !again || !first)
        return;
    bool challenger = strcmp(device, report->points[0].device) == 0;
    for (size_t i = 0; i < report->count; i++)
        challenger = challenger && report->points[i].device_kind != TR_DEVICE_GPU;
    const tr_lab_point *rival = rival_of(report, kernel);
    tr_text_printf(out, "the kernel takes %s", tr_lab_time(kernel->median_ms).text);
    if (rival && (challenger || kernel->device_kind == TR_DEVICE_GPU)) {
        tr_text_printf(out, " (%s the speed of %s) and ",
                       tr_lab_ratio(rival->median_ms / kernel->median_ms).text, rival->device);
        say_from_where(report, kernel, out);
        tr_text_printf(out, ", and with the upload it takes %s and ",
                       tr_lab_time(first->median_ms).text);
        say_from_where(report, first, out);
        say_uses(report, first, again, out);
    } else if (kernel->device_kind == TR_DEVICE_GPU) {
        tr_text_printf(out, ", or %s with the upload", tr_lab_time(first->median_ms).text);
    }
}

static const tr_lab_variant *const variants[] = {&kernel_only, &resident, &with_upload, NULL};

static const tr_lab_size sweep[] = {
    {64, 64},     {128, 128},   {256, 256},   {512, 512}, {1024, 1024},
    {2048, 2048}, {4096, 4096}, {8192, 8192}, {0},
};

const tr_lab_experiment tr_lab_crossover = {
    .name = "crossover",
    .summary = "CPU against GPU: from which size, or how many uses, the upload pays",
    .columns = "upload_ms,kernel_ms,download_ms,wall_ms,setup_ms",
    .by_wall_clock = true,
    .compares_devices = true,
    .sample = TR_SAMPLE_U16,
    .budget_ms = 60,
    .variants = variants,
    .sweep = sweep,
    .judge = judge,
};
