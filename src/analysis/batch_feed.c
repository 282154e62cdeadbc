/* A batch whose frames come from a feed. They are measured one at a time, each on all cores. */
#include "analysis/batch.h"

#include "base/memory.h"

static void measure(const tr_batch *batch, tr_image *image, tr_batch_item *item)
{
    /* Frames come too often to send each to a GPU that was not asked for. */
    const tr_evaluation how = {.device = tr_device_is_auto(batch->device) ? "host" : batch->device};
    for (uint32_t i = 0; !item->failed && i < batch->measurement_count; i++) {
        const tr_measurement *measurement = &batch->measurements[i];
        item->results[i] = tr_evaluate(batch->evaluator, image, measurement, &how, &item->error);
        item->failed = !item->results[i];
        if (item->failed && batch->measurement_count > 1)
            tr_error_set(&item->error, item->error.kind, "%s: %s", measurement->name,
                         item->error.message);
    }
}

bool tr_batch_run_feed(const tr_batch *batch, tr_feed *feed, tr_error *error)
{
    tr_result **results = tr_alloc(batch->measurement_count, sizeof(tr_result *), error);
    tr_text *texts = tr_alloc(batch->measurement_count, sizeof *texts, error);
    bool ok = results && texts, going = true;
    tr_feed_event event;
    while (ok && going && (ok = tr_feed_next(feed, &event, error))) {
        if (event.news[0])
            batch->tell(batch->context, event.path, event.news);
        if (!event.image)
            continue;
        tr_batch_item item = {.path = event.path,
                              .frame = (uint32_t)event.frame,
                              .frame_count = 1,
                              .position = event.position,
                              .time_ns = event.time_ns,
                              .dropped = event.dropped,
                              .results = results,
                              .texts = texts};
        item.image = batch->only_reads ? event.image : NULL;
        measure(batch, event.image, &item);
        going = batch->take(batch->context, &item);
        tr_image_unref(event.image);
        for (uint32_t i = 0; i < batch->measurement_count; i++) {
            tr_result_unref(results[i]);
            results[i] = NULL;
        }
    }
    free(texts);
    free(results);
    return ok;
}
