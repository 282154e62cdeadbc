/* The commands that run an operation on each frame. */
#include "cli/batch.h"

#include "analysis/engine.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "cli/channels.h"
#include "cli/pinned.h"
#include "cli/report.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* On the host each lane has an engine. An OpenCL device is shared, and lanes take turns on it. */
typedef struct {
    tr_request request;
    tr_plot_options plotting;
    tr_table pins[TR_MAX_PINS];
    tr_engine **engines;
    bool shared;
    pthread_mutex_t turn;
} measuring;

static tr_result *analyse(measuring *all, uint32_t lane, tr_image *image, tr_error *error)
{
    if (all->shared)
        pthread_mutex_lock(&all->turn);
    tr_engine **engine = &all->engines[all->shared ? 0 : lane];
    if (!*engine)
        *engine = tr_engine_new(error);
    tr_result *result = NULL;
    if (*engine && all->plotting.quantity == TR_QUANTITY_RGB)
        result = tr_analyse_with_channels(*engine, image, &all->request, NULL, error);
    else if (*engine)
        result = tr_analyse(*engine, image, &all->request, NULL, error);
    if (all->shared)
        pthread_mutex_unlock(&all->turn);
    return result;
}

/* Puts the table that the window would plot in place of the measured one. */
static bool plot(const tr_plot_options *plotting, tr_result **result, tr_error *error)
{
    if (!plotting->normalise && plotting->pin_count == 0)
        return true;
    tr_plotted plotted;
    const bool made = tr_plotted_make(*result, plotting, &plotted, error);
    tr_result_unref(*result);
    *result = tr_result_ref(plotted.result);
    tr_plotted_clear(&plotted);
    return made;
}

static bool measure(void *context, tr_item *item, tr_error *error)
{
    measuring *all = context;
    const bool channels = all->plotting.quantity == TR_QUANTITY_RGB;
    if (!channels && !tr_analyse_streaming(item->source, item->origin.frame, &all->request,
                                           &item->result, error))
        return false;
    if (item->result)
        return plot(&all->plotting, &item->result, error);
    const double began = tr_clock_ms();
    tr_image *image = tr_source_read(item->source, item->origin.frame, NULL, error);
    item->load_ms = tr_clock_ms() - began;
    item->result = image ? analyse(all, item->lane, image, error) : NULL;
    tr_image_unref(image);
    return item->result && plot(&all->plotting, &item->result, error);
}

/* A missing device is said once, and before any file is decoded. */
static bool choose_device(measuring *all, const tr_options *options, tr_error *error)
{
    char *device = all->request.device;
    const bool automatic = tr_device_is_auto(device);
    /* A batch is limited by decoding, and each core reduces what it has just decoded. */
    if (automatic && (options->operand_count > 1 || options->all_frames))
        snprintf(device, TR_DEVICE_ID_SIZE, "host");
    all->shared = !automatic && strcmp(device, "host") != 0;
    if (!all->shared)
        return true;
    all->engines[0] = tr_engine_new(error);
    return all->engines[0] &&
           tr_device_list_find(tr_engine_devices(all->engines[0]), device, error) != NULL;
}

static bool load_pins(const tr_options *options, tr_table tables[TR_MAX_PINS],
                      tr_plot_options *plotting, tr_error *error)
{
    *plotting = options->plotting;
    if (options->request.op == TR_OP_NORMAL && options->request.axis != TR_AXIS_DEFAULT)
        plotting->quantity = TR_QUANTITY_NORMAL;
    for (uint32_t i = 0; i < plotting->pin_count; i++) {
        if (!tr_read_profile_table(options->pin_files[i], &tables[i], error))
            return tr_fail(error, error->kind, "%s: as a pin: %s", options->pin_files[i],
                           error->message);
        plotting->pins[i].table = &tables[i];
    }
    return true;
}

tr_exit tr_run_measure(const tr_options *options, tr_output *output)
{
    tr_error error;
    measuring all = {.request = options->request,
                     .engines = tr_alloc(tr_thread_count(), sizeof(tr_engine *), &error),
                     .turn = PTHREAD_MUTEX_INITIALIZER};
    tr_exit status = TR_EXIT_FAILED;
    if (all.engines && choose_device(&all, options, &error) &&
        load_pins(options, all.pins, &all.plotting, &error) &&
        tr_options_load_correction(options, &all.request.correction, &error))
        status = tr_batch_run(options, output, true, measure, &all);
    else
        tr_report(NULL, "%s", error.message);
    for (uint32_t lane = 0; all.engines && lane < tr_thread_count(); lane++)
        tr_engine_free(all.engines[lane]);
    free(all.engines);
    for (uint32_t i = 0; i < TR_MAX_PINS; i++)
        tr_table_clear(&all.pins[i]);
    tr_correction_unref(all.request.correction);
    return status;
}
