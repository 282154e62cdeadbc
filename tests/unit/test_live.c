/* The scheduler for the newest only: what it runs again, and what it calls stale. */
#include "unit.h"

#include "analyses.h"
#include "analysis/live.h"

#include <inttypes.h>
#include <semaphore.h>

typedef struct {
    tr_evaluator *evaluator;
    tr_live *live;
    tr_image *image;
    sem_t woken;
} fixture;

static void wake(void *context)
{
    sem_post(&((fixture *)context)->woken);
}

static int start(void **state)
{
    static fixture own;
    tr_error error;
    sem_init(&own.woken, 0, 0);
    own.evaluator = tr_evaluator_new(&error);
    own.live = tr_live_start(own.evaluator, "host", wake, &own, &error);
    own.image = level_image(8, 5);
    *state = &own;
    return own.live == NULL;
}

static int stop(void **state)
{
    fixture *own = *state;
    tr_live_stop(own->live);
    tr_evaluator_free(own->evaluator);
    tr_image_unref(own->image);
    sem_destroy(&own->woken);
    return 0;
}

static void ask(fixture *own, const char *stats, const char *any)
{
    tr_analysis analysis = {0};
    tr_error error;
    add_measurement(&analysis, "stats %s", stats);
    if (any)
        add_measurement(&analysis, "any %s", any);
    assert_true(tr_live_ask(own->live, own->image, &analysis, "host", &error));
    tr_analysis_clear(&analysis);
}

/* Waits for something to arrive, as the window does, and returns how many answers it changed. */
static uint32_t collect_next(fixture *own)
{
    uint32_t changed;
    while ((changed = tr_live_collect(own->live, NULL, NULL)) == 0)
        sem_wait(&own->woken);
    return changed;
}

static bool is_due(const fixture *own, const char *name)
{
    const tr_answer *answer = tr_live_answer(own->live, name);
    return answer && (answer->stale || (answer->result && answer->result->timing.is_partial));
}

static uint32_t settle(fixture *own)
{
    uint32_t changed = 0;
    while (is_due(own, "stats") || is_due(own, "any") || is_due(own, "profile"))
        changed += collect_next(own);
    return changed;
}

static double sum_of(const fixture *own)
{
    return tr_table_get(&tr_live_answer(own->live, "stats")->result->table, 0, "sum");
}

static void only_what_has_changed_runs_again(void **state)
{
    fixture *own = *state;
    ask(own, "", "--above 4");
    assert_true(tr_live_answer(own->live, "stats")->stale);
    assert_int_equal(settle(own), 2);
    const tr_result *any = tr_live_answer(own->live, "any")->result;
    ask(own, "--region 0,0,2,3", "--above 4");
    assert_true(tr_live_answer(own->live, "stats")->stale && sum_of(own) == 320);
    assert_false(tr_live_answer(own->live, "any")->stale);
    assert_int_equal(settle(own), 1);
    assert_true(!tr_live_answer(own->live, "stats")->stale && sum_of(own) == 30);
    assert_ptr_equal(tr_live_answer(own->live, "any")->result, any);
    ask(own, "--region 0,0,2,3", NULL);
    assert_false(tr_live_answer(own->live, "stats")->stale);
    assert_null(tr_live_answer(own->live, "any"));
}

static void an_answer_for_another_image_is_never_current(void **state)
{
    fixture *own = *state;
    ask(own, "", NULL);
    tr_live_wait(own->live, 60000);
    tr_image_unref(own->image);
    own->image = level_image(8, 7);
    ask(own, "", NULL);
    assert_null(tr_live_answer(own->live, "stats")->result);
    assert_int_equal(settle(own), 1);
    assert_true(sum_of(own) == 448);
}

static void a_repeat_runs_without_turning_stale(void **state)
{
    fixture *own = *state;
    ask(own, "", NULL);
    settle(own);
    tr_live_repeat(own->live, "stats");
    assert_false(tr_live_answer(own->live, "stats")->stale);
    assert_int_equal(collect_next(own), 1);
    assert_false(tr_live_answer(own->live, "stats")->stale);
}

/* The image is large enough for its sums to be kept, unless the host reads it in a millisecond. */
static void a_drag_ends_with_the_times_of_the_whole_region(void **state)
{
    fixture *own = *state;
    tr_image_unref(own->image);
    own->image = level_image(8192, 5);
    for (uint64_t width = 8190; width <= 8192; width++) {
        tr_analysis analysis = {0};
        tr_error error;
        add_measurement(&analysis, "profile --axis rows --region 0,0,%" PRIu64 ",8192", width);
        assert_true(tr_live_ask(own->live, own->image, &analysis, "host", &error));
        tr_analysis_clear(&analysis);
        settle(own);
        const tr_result *result = tr_live_answer(own->live, "profile")->result;
        assert_true(tr_table_get(&result->table, 8191, "sum") == 5.0 * (double)width);
        assert_int_equal(result->timing.bytes, width * 8192 * sizeof(uint16_t));
    }
}

static void a_failure_is_an_answer(void **state)
{
    fixture *own = *state;
    ask(own, "--limit meen=1..2", "");
    assert_int_equal(settle(own), 2);
    const tr_answer *answer = tr_live_answer(own->live, "stats");
    assert_true(!answer->result && !answer->stale && answer->error.kind == TR_ERROR_USAGE);
}

int main(void)
{
    tr_prepare_process();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_what_has_changed_runs_again, start, stop),
        cmocka_unit_test_setup_teardown(an_answer_for_another_image_is_never_current, start, stop),
        cmocka_unit_test_setup_teardown(a_repeat_runs_without_turning_stale, start, stop),
        cmocka_unit_test_setup_teardown(a_drag_ends_with_the_times_of_the_whole_region, start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_failure_is_an_answer, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
