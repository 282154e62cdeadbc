/* A seeded storm of images, regions and devices on the live scheduler, while a second one shares
 * its devices. Every answer that is called current must belong to the last question, and that must
 * be answered. */
#include "../unit/analyses.h"
#include "analysis/live.h"

#include <unistd.h>

enum {
    ROUNDS = 6,
    QUESTIONS = 200,
    SIDE = 700, /* enough for the host to use several threads */
    PATIENCE_S = 280,
};

typedef struct {
    tr_live *live;
    tr_image *image;
    uint16_t level;
    double sum;
    const char *device;
    uint32_t current, wrong;
} storm;

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static void wake(void *context)
{
    (void)context;
}

static void check(void *context, const char *name, const tr_answer *answer)
{
    (void)name;
    storm *own = context;
    const tr_result *result = answer->result;
    double sum = 0;
    for (size_t row = 0; result && row < tr_table_row_count(&result->table); row++)
        sum += tr_table_get(&result->table, row, "sum");
    own->current += !answer->stale;
    own->wrong += !result || result->image_id != own->image->id ||
                  strcmp(result->device.id, own->device) != 0 ||
                  (!answer->stale && sum != own->sum);
}

static void ask(storm *own, const tr_device_list *list)
{
    if (!own->image || random_below(10) == 0) {
        tr_image_unref(own->image);
        own->level = (uint16_t)(1 + random_below(UINT16_MAX));
        own->image = level_image(SIDE, own->level);
    }
    if (!own->device || random_below(3) == 0)
        own->device = list->devices[random_below(list->count)].id;
    const uint32_t width = 1 + random_below(SIDE), height = 1 + random_below(SIDE);
    own->sum = (double)own->level * width * height;
    own->current = 0;
    tr_analysis analysis = {0};
    add_measurement(&analysis, "profile --region 0,0,%u,%u", width, height);
    add_measurement(&analysis, "stats --region 0,0,%u,%u", width, height);
    tr_error error;
    must(tr_live_ask(own->live, own->image, &analysis, own->device, &error), &error);
    tr_analysis_clear(&analysis);
}

/* Returns the count of wrong answers. A scheduler that is not waited for is stopped in mid-job. */
static uint32_t blow(bool wait_for_last)
{
    tr_error error;
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    must(evaluator != NULL, &error);
    storm both[2] = {0};
    for (size_t i = 0; i < TR_COUNT(both); i++)
        must((both[i].live = tr_live_start(evaluator, "host", wake, NULL, &error)) != NULL, &error);
    const tr_device_list *list = tr_devices_list(tr_evaluator_devices(evaluator));
    for (uint32_t question = 0; question < QUESTIONS; question++) {
        storm *own = &both[question % 2];
        tr_live_collect(own->live, check, own);
        ask(own, list);
        usleep(random_below(600));
    }
    uint32_t wrong = 0;
    for (storm *own = both; own < both + TR_COUNT(both); own++) {
        while (wait_for_last && own->current < 2) {
            usleep(1000);
            tr_live_collect(own->live, check, own);
        }
        tr_live_stop(own->live);
        tr_image_unref(own->image);
        wrong += own->wrong;
    }
    tr_evaluator_free(evaluator);
    return wrong;
}

int main(void)
{
    tr_prepare_process();
    alarm(PATIENCE_S);
    uint32_t wrong = 0;
    for (uint32_t round = 0; round < ROUNDS; round++)
        wrong += blow(round % 2 == 0);
    printf("%u wrong answers\n", wrong);
    return wrong > 0;
}
