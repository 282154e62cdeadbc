#include "lab/product.h"

#include "base/memory.h"

#include <string.h>

static bool whole_image(tr_lab_trial *trial, tr_job *job, tr_error *error)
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
    const bool done = whole_image(trial, &job, error) &&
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
    return whole_image(trial, &job, error) &&
           trial->device->backend->sums(trial->device, &job, &sums, error);
}

bool tr_lab_check_both_sums(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_check_sums(trial, trial->memory, 0, line_count(trial), error);
}
