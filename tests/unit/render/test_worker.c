#include "../unit.h"

#include "analysis/worker.h"

#include <semaphore.h>
#include <string.h>

/* Holds the worker inside each callback until the test lets it go, so that the order is fixed. */
typedef struct {
    sem_t arrived;
    sem_t released;
    uint64_t serial;
    uint32_t tag;
    tr_worker *worker;
    tr_image *image;
} rig;

static void hold(rig *self)
{
    sem_post(&self->arrived);
    sem_wait(&self->released);
}

static void devices_found(void *context, __attribute__((unused)) const tr_device_list *devices)
{
    hold(context);
}

static void step_done(void *context, const tr_outcome *outcome)
{
    rig *self = context;
    self->serial = outcome->result ? outcome->serial : 0;
    self->tag = outcome->tag;
    tr_result_unref(outcome->result);
    hold(self);
}

static void submit(const rig *self, uint64_t serial)
{
    const tr_request request = {.device = "host"};
    tr_worker_submit(self->worker,
                     &(tr_worker_job){serial, self->image, 2, {{0, request}, {1, request}}});
}

static void expect_next(rig *self, uint64_t serial, uint32_t tag)
{
    sem_post(&self->released);
    sem_wait(&self->arrived);
    assert_int_equal(self->serial, serial);
    assert_int_equal(self->tag, tag);
}

UNIT_TEST(only_the_newest_job_waits_and_later_steps_give_way_to_it)
{
    static rig self;
    tr_error error;
    sem_init(&self.arrived, 0, 0);
    sem_init(&self.released, 0, 0);
    self.image = tr_image_new(&(tr_image_info){.width = 2, .height = 2, .channels = 1}, &error);
    memset(self.image->pixels, 1, 4);
    self.worker =
        tr_worker_start((tr_worker_listener){devices_found, step_done, &self}, "host", &error);
    sem_wait(&self.arrived);

    submit(&self, 1);
    submit(&self, 2);
    expect_next(&self, 2, 0);
    submit(&self, 3);
    expect_next(&self, 3, 0);
    expect_next(&self, 3, 1);
    submit(&self, 4);
    tr_worker_cancel(self.worker);
    submit(&self, 5);
    expect_next(&self, 5, 0);

    tr_worker_cancel(self.worker);
    sem_post(&self.released);
    tr_worker_stop(self.worker);
    assert_int_equal(self.tag, 0);
    assert_int_equal(atomic_load(&self.image->references), 1);
    tr_image_unref(self.image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_newest_job_waits_and_later_steps_give_way_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
