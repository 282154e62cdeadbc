#include "render/history.h"

#include "numerics/order.h"

void tr_history_add(tr_history *history, uint32_t device, const tr_result *result)
{
    if (!tr_arguments_equal(&history->work, &result->arguments))
        for (size_t i = 0; i < TR_MAX_DEVICES; i++)
            history->devices[i].count = 0;
    /* If the copy fails, the next run only starts the medians afresh. */
    tr_error unused;
    tr_arguments_clear(&history->work);
    tr_arguments_inherit(&history->work, &result->arguments, &unused);
    if (device != history->device)
        history->rival = history->device;
    history->device = device;
    history->runs[history->count++ % TR_HISTORY_LENGTH] =
        (tr_timed_run){device, result->box, result->timing};
    tr_device_history *own = &history->devices[device];
    own->latest[own->count++ % TR_HISTORY_MEDIAN_RUNS] = result->timing;
    tr_history_add_costs(history, device, &result->timing);
}

void tr_history_add_costs(tr_history *history, uint32_t device, const tr_timing *timing)
{
    tr_timing *once = &history->devices[device].once;
    once->start_ms += timing->start_ms;
    once->build_ms += timing->build_ms;
    if (timing->upload_ms > 0)
        once->upload_ms = timing->upload_ms;
}

static uint64_t first_kept(const tr_history *history)
{
    return history->count - TR_MIN(history->count, TR_HISTORY_LENGTH);
}

const tr_timed_run *tr_history_run(const tr_history *history, uint64_t number)
{
    return &history->runs[number % TR_HISTORY_LENGTH];
}

bool tr_history_median(const tr_history *history, uint32_t device, tr_timing *median)
{
    const tr_device_history *own = &history->devices[device];
    const size_t count = TR_MIN(own->count, TR_HISTORY_MEDIAN_RUNS);
    if (count == 0)
        return false;
    double kernel[TR_HISTORY_MEDIAN_RUNS];
    double wall[TR_HISTORY_MEDIAN_RUNS];
    for (size_t i = 0; i < count; i++) {
        kernel[i] = own->latest[i].kernel_ms;
        wall[i] = own->latest[i].wall_ms;
    }
    *median = (tr_timing){.kernel_ms = tr_median(kernel, count),
                          .wall_ms = tr_median(wall, count),
                          .bytes = own->latest[0].bytes};
    return true;
}

bool tr_history_compare(const tr_history *history, tr_comparison *comparison)
{
    const uint32_t devices[] = {history->device, history->rival};
    tr_timing medians[2];
    if (devices[0] == devices[1])
        return false;
    for (size_t i = 0; i < 2; i++)
        if (!tr_history_median(history, devices[i], &medians[i]) || medians[i].kernel_ms <= 0)
            return false;
    const size_t fast = medians[1].wall_ms < medians[0].wall_ms;
    const size_t slow = 1 - fast;
    *comparison =
        (tr_comparison){devices[fast], devices[slow], medians[slow].wall_ms / medians[fast].wall_ms,
                        medians[slow].kernel_ms / medians[fast].kernel_ms};
    return true;
}

bool tr_history_table(const tr_history *history, const tr_device_list *devices, tr_table *table,
                      tr_error *error)
{
    tr_table_add_columns(table, "run,device,name,width,height,start_ms,build_ms,upload_ms,"
                                "kernel_ms,readback_ms,wall_ms,gb_per_s");
    for (uint64_t number = first_kept(history); number < history->count; number++) {
        const tr_timed_run *run = tr_history_run(history, number);
        const tr_timing *time = &run->timing;
        const double numbers[] = {time->start_ms,          time->build_ms,    time->upload_ms,
                                  time->kernel_ms,         time->readback_ms, time->wall_ms,
                                  tr_timing_gb_per_s(time)};
        tr_table_add(table, tr_cell_unsigned(number));
        tr_table_add(table, tr_cell_text(devices->devices[run->device].id));
        tr_table_add(table, tr_cell_text(devices->devices[run->device].name));
        tr_table_add(table, tr_cell_integer(run->region.width));
        tr_table_add(table, tr_cell_integer(run->region.height));
        for (size_t i = 0; i < TR_COUNT(numbers); i++)
            tr_table_add(table, tr_cell_real(numbers[i]));
    }
    return tr_table_ok(table, error);
}

void tr_history_clear(tr_history *history)
{
    tr_arguments_clear(&history->work);
    memset(history, 0, sizeof *history);
}
