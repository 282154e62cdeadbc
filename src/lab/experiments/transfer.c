/* Ways to copy an image to a device, and back. */
#include "lab/experiments/experiments.h"

#include "base/memory.h"
#include "lab/variant.h"
#include "lab/verdict.h"

#include <string.h>

enum {
    PAGEABLE,
    PINNED,
    MAPPED,
};

enum {
    UPLOAD,
    DOWNLOAD,
};

static const tr_lab_setting settings[] = {
    [UPLOAD] = {.name = "upload"}, [DOWNLOAD] = {.name = "download"}, {0}};

static bool is_upload(const tr_lab_trial *trial)
{
    return trial->setting == &settings[UPLOAD];
}

/* The host's end of the copy. */
static void *host_side(const tr_lab_trial *trial)
{
    return trial->pinned ? trial->pinned : is_upload(trial) ? trial->image->pixels : trial->memory;
}

static bool prepare(tr_lab_trial *trial, tr_error *error)
{
    const uint64_t bytes = tr_lab_bytes(trial);
    trial->output = tr_workbench_buffer_new(trial->bench, bytes, error);
    trial->memory = trial->output ? tr_alloc(bytes, 1, error) : NULL;
    if (!trial->memory)
        return false;
    if (trial->variant->parameter == PINNED) {
        trial->pinned = tr_workbench_pin(trial->bench, bytes, error);
        if (!trial->pinned)
            return false;
        memcpy(trial->pinned, is_upload(trial) ? trial->image->pixels : trial->memory, bytes);
    }
    return is_upload(trial) ||
           tr_workbench_upload(trial->bench, trial->output, trial->image->pixels, error);
}

static bool run(tr_lab_trial *trial, tr_error *error)
{
    if (trial->variant->parameter == MAPPED)
        return tr_workbench_copy_mapped(trial->bench, trial->output, host_side(trial),
                                        is_upload(trial), error);
    return is_upload(trial)
               ? tr_workbench_upload(trial->bench, trial->output, host_side(trial), error)
               : tr_workbench_download(trial->bench, trial->output, host_side(trial), error);
}

static bool check(tr_lab_trial *trial, tr_error *error)
{
    if (is_upload(trial) &&
        !tr_workbench_download(trial->bench, trial->output, trial->memory, error))
        return false;
    const void *arrived = is_upload(trial) ? trial->memory : host_side(trial);
    return memcmp(arrived, trial->image->pixels, tr_lab_bytes(trial)) == 0 ||
           tr_lab_wrong(error, "the bytes that arrived are not those that were sent");
}

#define VARIANT(its_name, how, its_summary)                                                        \
    {                                                                                              \
        .name = (its_name), .summary = (its_summary), .parameter = (how), .prepare = prepare,      \
        .run = run, .check = check,                                                                \
    }

static const tr_lab_variant ways[] = {
    VARIANT("pageable", PAGEABLE, "a copy from or to ordinary memory"),
    VARIANT("pinned", PINNED, "from or to page-locked memory; pinning it is in setup_ms"),
    VARIANT("mapped", MAPPED, "map the device's buffer, memcpy, and unmap it"),
};

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    tr_lab_query query = {.device = device, .size = tr_lab_largest(report)};
    for (const tr_lab_setting *setting = settings; setting->name; setting++) {
        query.setting = setting->name;
        const tr_lab_point *best = tr_lab_fastest(report, query);
        const tr_lab_point *worst = tr_lab_slowest(report, query);
        if (!best)
            continue;
        tr_text_printf(out, "%s%s memory %ss at %.1f GB/s", out->length ? ", and " : "",
                       best->variant, setting->name, best->gb_per_s);
        if (worst != best)
            tr_text_printf(out, " against %.1f for %s", worst->gb_per_s, worst->variant);
    }
}

static const tr_lab_variant *const variants[] = {&ways[0], &ways[1], &ways[2], NULL};

static const tr_lab_size sweep[] = {
    {64, 64},     {128, 128},   {256, 256},   {512, 512}, {1024, 1024},
    {2048, 2048}, {4096, 4096}, {8192, 8192}, {0},
};

const tr_lab_experiment tr_lab_transfer = {
    .name = "transfer",
    .summary = "Ways to copy an image to a device, and back",
    .columns = "setting,setup_ms",
    .by_wall_clock = true,
    .sample = TR_SAMPLE_U16,
    .budget_ms = 40,
    .variants = variants,
    .sweep = sweep,
    .settings = settings,
    .judge = judge,
};
