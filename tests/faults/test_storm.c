/* A seeded storm of images, regions, devices and cancels on the worker. Every answer must belong to
 * the job that it names, and the last job must be answered. */
#include "analysis/worker.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WORKERS = 6,
    JOBS = 200,
    SIDE = 700, /* enough for the host to use several threads */
    PATIENCE_S = 280,
};

typedef struct {
    double sums[JOBS];
    char devices[JOBS][TR_DEVICE_ID_SIZE];
    tr_device_list list;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool finished;
    uint32_t wrong;
} storm;

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static void devices_found(void *context, const tr_device_list *list)
{
    storm *all = context;
    pthread_mutex_lock(&all->lock);
    all->list = *list;
    pthread_cond_signal(&all->changed);
    pthread_mutex_unlock(&all->lock);
}

static void step_done(void *context, const tr_outcome *outcome)
{
    storm *all = context;
    const tr_result *result = outcome->result;
    double sum = 0;
    for (size_t row = 0; result && row < tr_table_row_count(&result->table); row++)
        sum += tr_table_get(&result->table, row, "sum");
    pthread_mutex_lock(&all->lock);
    all->wrong += !result || sum != all->sums[outcome->serial] ||
                  strcmp(result->device.id, all->devices[outcome->serial]) != 0;
    all->finished |= outcome->serial == JOBS - 1 && outcome->tag == 1;
    pthread_cond_signal(&all->changed);
    pthread_mutex_unlock(&all->lock);
    tr_result_unref(outcome->result);
}

static tr_image *level_image(uint16_t level)
{
    const tr_image_info info = {.width = SIDE,
                                .height = SIDE,
                                .channels = 1,
                                .sample = TR_SAMPLE_U16,
                                .bits = 16,
                                .whole_numbers = true,
                                .full_scale = UINT16_MAX};
    tr_error error;
    tr_image *image = tr_image_new(&info, &error);
    if (!image)
        abort();
    uint16_t *pixels = (void *)tr_image_row(image, 0);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        pixels[i] = level;
    return image;
}

static void submit(tr_worker *worker, storm *all, uint32_t serial, tr_image *image, uint16_t level)
{
    tr_request request = {.op = TR_OP_PROFILE};
    request.region.width = 1 + random_below(SIDE);
    request.region.height = 1 + random_below(SIDE);
    memcpy(request.device, all->list.devices[random_below(all->list.count)].id, TR_DEVICE_ID_SIZE);
    memcpy(all->devices[serial], request.device, TR_DEVICE_ID_SIZE);
    all->sums[serial] = (double)level * (double)tr_rect_area(request.region);
    tr_worker_job job = {serial, image, 2, {{0, request}, {1, request}}};
    job.steps[1].request.op = TR_OP_STATS;
    tr_worker_submit(worker, &job);
}

/* Returns the count of wrong answers. A worker that is not waited for is stopped in mid-job. */
static uint32_t blow(bool wait_for_last)
{
    storm all = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    tr_error error;
    tr_worker *worker =
        tr_worker_start((tr_worker_listener){devices_found, step_done, &all}, "host", &error);
    if (!worker)
        abort();
    pthread_mutex_lock(&all.lock);
    while (all.list.count == 0)
        pthread_cond_wait(&all.changed, &all.lock);
    pthread_mutex_unlock(&all.lock);

    tr_image *image = NULL;
    uint16_t level = 0;
    for (uint32_t serial = 0; serial < JOBS; serial++) {
        if (!image || random_below(10) == 0) {
            tr_image_unref(image);
            level = (uint16_t)(1 + random_below(UINT16_MAX));
            image = level_image(level);
        }
        if (random_below(4) == 0)
            tr_worker_cancel(worker);
        submit(worker, &all, serial, image, level);
        usleep(random_below(600));
    }
    tr_image_unref(image);

    pthread_mutex_lock(&all.lock);
    while (wait_for_last && !all.finished)
        pthread_cond_wait(&all.changed, &all.lock);
    pthread_mutex_unlock(&all.lock);
    tr_worker_stop(worker);
    return all.wrong;
}

int main(void)
{
    tr_engine_prepare_process();
    alarm(PATIENCE_S);
    uint32_t wrong = 0;
    for (uint32_t round = 0; round < WORKERS; round++)
        wrong += blow(round % 2 == 0);
    printf("%u wrong answers\n", wrong);
    return wrong > 0;
}
