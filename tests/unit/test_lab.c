#include "unit.h"

#include "lab/variant.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static tr_evaluator *evaluator;

static bool collect(void *report, const tr_lab_point *point, tr_error *error)
{
    return tr_lab_report_add(report, point, error);
}

/* One variant alone on the OpenCL CPU, under its experiment's last setting. */
static tr_lab_point run_alone(const tr_lab_experiment *experiment, const tr_lab_variant *variant,
                              char verdict[TR_LAB_VERDICT_SIZE])
{
    const tr_lab_variant *const variants[] = {variant, NULL};
    tr_lab_experiment alone = *experiment;
    alone.variants = variants;
    while (alone.settings && alone.settings[1].name)
        alone.settings++;
    const tr_lab_plan plan = {.experiment = &alone,
                              .device_count = 1,
                              .devices = {"cpu"},
                              .size = {67, 45},
                              .sample = experiment->sample,
                              .iterations = 3};
    tr_lab_report report = {.experiment = &alone};
    tr_error error;
    assert_true(tr_lab_run(evaluator, &plan, NULL, collect, &report, &error));
    assert_int_equal(report.count, 1);
    const tr_lab_point point = report.points[0];
    tr_lab_verdict(&report, verdict);
    tr_lab_report_clear(&report);
    return point;
}

static const tr_lab_variant *honest;
static uint32_t runs_so_far;

/* The variant is given other pixels than those that the oracle has seen. */
static bool check_against_other_pixels(tr_lab_trial *trial, tr_error *error)
{
    memset(trial->image->pixels, 0, tr_lab_bytes(trial));
    trial->threshold = 1;
    tr_image *image = tr_image_ref(trial->image);
    tr_lab_oracle_clear(trial->oracle);
    trial->oracle->image = image;
    /* `any` with nothing set has the same answer for these, so its flag is raised instead. */
    if (strcmp(honest->name, "any") == 0)
        trial->number = 1;
    return honest->check(trial, error);
}

UNIT_TEST(every_check_catches_a_wrong_answer)
{
    char verdict[TR_LAB_VERDICT_SIZE];
    for (const tr_lab_experiment *const *experiment = tr_lab_experiments; *experiment; experiment++)
        for (const tr_lab_variant *const *each = (*experiment)->variants; *each; each++) {
            honest = *each;
            tr_lab_variant rigged = *honest;
            rigged.check = check_against_other_pixels;
            assert_int_equal(run_alone(*experiment, honest, verdict).status, TR_LAB_TIMED);
            const tr_lab_point point = run_alone(*experiment, &rigged, verdict);
            if (point.status != TR_LAB_WRONG || !isnan(point.median_ms) || !point.reason[0])
                fail_msg("%s %s was not caught", (*experiment)->name, honest->name);
            assert_non_null(strstr(verdict, "1 result was wrong"));
        }
}

/* Right at first, and then off by one in the very last sum. */
static bool go_wrong_later(tr_lab_trial *trial, tr_error *error)
{
    const bool done = honest->run(trial, error);
    if (runs_so_far++ > 0)
        ((tr_total *)trial->memory)[67 + 45 - 1].whole++;
    return done;
}

static bool fail_as_a_device(tr_lab_trial *trial, tr_error *error)
{
    (void)trial;
    return tr_fail(error, TR_ERROR_DEVICE, "it was reset");
}

UNIT_TEST(a_late_slip_or_a_failure_has_no_time)
{
    char verdict[TR_LAB_VERDICT_SIZE];
    const tr_lab_experiment *sums = tr_lab_experiment_find("sums");
    honest = sums->variants[1];
    assert_string_equal(honest->name, "tuned");
    tr_lab_variant rigged = *honest;
    rigged.run = go_wrong_later;
    tr_lab_point point = run_alone(sums, &rigged, verdict);
    assert_true(point.status == TR_LAB_WRONG && isnan(point.median_ms) && isnan(point.gb_per_s));
    assert_non_null(strstr(point.reason, "row 44 sums to"));

    rigged.run = fail_as_a_device;
    point = run_alone(sums, &rigged, verdict);
    assert_true(point.status == TR_LAB_FAILED && isnan(point.median_ms));
    assert_string_equal(point.reason, "it was reset");
    assert_int_equal(run_alone(sums, honest, verdict).status, TR_LAB_TIMED);
}

/* The check before the timed runs, then these kernel times. Each is too long for a warm-up. */
static bool report_known_times(tr_lab_trial *trial, tr_error *error)
{
    static const double times[] = {999, 400, 100, 200};
    const bool done = honest->run(trial, error);
    trial->timing.kernel_ms = times[runs_so_far++ % TR_COUNT(times)];
    return done;
}

UNIT_TEST(medians_leave_out_the_first_run)
{
    char verdict[TR_LAB_VERDICT_SIZE];
    const tr_lab_experiment *sums = tr_lab_experiment_find("sums");
    honest = sums->variants[1];
    tr_lab_variant rigged = *honest;
    rigged.run = report_known_times;
    runs_so_far = 0;
    const tr_lab_point point = run_alone(sums, &rigged, verdict);
    assert_true(point.q1_ms == 150 && point.median_ms == 200 && point.q3_ms == 300);
    assert_true(fabs(point.gb_per_s - 67 * 45 * 2 / 0.2 / 1e9) < 1e-15);
}

static bool cancel_at_once(void *progress, const tr_lab_point *point, tr_error *error)
{
    (void)point;
    (void)error;
    assert_false(atomic_exchange(&((tr_progress *)progress)->cancelled, true));
    return true;
}

UNIT_TEST(cancelling_ends_the_run)
{
    const tr_lab_plan plan = {.experiment = tr_lab_experiment_find("sums"), .iterations = 1};
    tr_progress progress = {0};
    tr_error error;
    assert_false(tr_lab_run(evaluator, &plan, &progress, cancel_at_once, &progress, &error));
    assert_int_equal(error.kind, TR_ERROR_CANCELLED);
    assert_in_range(atomic_load(&progress.permille), 1, 100);
}

static void add(tr_lab_report *report, const char *device, const char *variant, uint32_t side,
                const tr_lab_setting *setting, double ms)
{
    tr_lab_point point = {.variant = variant,
                          .setting = setting,
                          .device_kind = device[0] == 'g' ? TR_DEVICE_GPU : TR_DEVICE_CPU,
                          .size = {side, side},
                          .median_ms = ms,
                          .q1_ms = 0.98 * ms,
                          .q3_ms = 1.02 * ms,
                          .kernel_ms = ms};
    snprintf(point.device, sizeof point.device, "%s", device);
    tr_error error;
    assert_true(tr_lab_report_add(report, &point, &error));
}

static void expect_verdict(tr_lab_report *report, const char *expected)
{
    char verdict[TR_LAB_VERDICT_SIZE];
    const size_t headline = tr_lab_verdict(report, verdict);
    assert_string_equal(verdict, expected);
    assert_int_equal(headline, strcspn(expected, ".") + 1);
    tr_lab_report_clear(report);
}

/* At 400, n uses cost the GPU 25 + 1.5 (n − 1) and the CPU 8 n: 4 is the first n that wins. */
UNIT_TEST(crossover_finds_the_size_and_the_uses)
{
    tr_lab_report report = {.experiment = tr_lab_experiment_find("crossover")};
    for (uint32_t side = 100; side <= 400; side *= 2) {
        const double cpu_ms = side * side / 20000.0;
        add(&report, "gpu0", "kernel-only", side, NULL, 1);
        add(&report, "gpu0", "resident", side, NULL, 1.5);
        add(&report, "gpu0", "with-upload", side, NULL, 1 + 3 * cpu_ms);
        add(&report, "cpu0", "kernel-only", side, NULL, cpu_ms);
        add(&report, "cpu0", "resident", side, NULL, cpu_ms);
        add(&report, "cpu0", "with-upload", side, NULL, cpu_ms);
    }
    expect_verdict(&report,
                   "The faster is gpu0, but only once the image is there. At 400×400 on "
                   "gpu0, resident takes 1.5 ms against 8 ms on cpu0 (ahead from 200×200), "
                   "and with-upload 25 ms against 8 ms, so an upload pays once it is used "
                   "4 times; on cpu0, resident takes 8 ms.");
}

/* The rival takes 11 ms, whichever way it is timed. */
UNIT_TEST(crossover_goes_by_whole_runs_and_never_contradicts_itself)
{
    static const struct {
        const char *device;
        double kernel, resident, with_upload;
        const char *headline, *reason;
    } cases[] = {
        {"cpu0", 12.9, 12.9, 10.2, "Between cpu0 and cpu1 it is too close to call",
         "12.9 ms against 11 ms on cpu1, but the runs scatter by more than that difference"},
        {"cpu0", 9, 9, 13, "Between cpu0 and cpu1 it is too close to call",
         "9 ms against 11 ms on cpu1, but the runs scatter by more than that difference"},
        {"gpu0", 1, 10.9, 30, "Between gpu0 and cpu1 it is too close to call",
         "10.9 ms against 11 ms on cpu1, but the runs scatter by more than that difference"},
        {"cpu0", 12.9, 6, 5, "The faster is cpu0", "6 ms against 11 ms on cpu1"},
        {"gpu0", 1, 14, 30, "The faster is cpu1",
         "14 ms against 11 ms on cpu1, and with-upload 30 ms against 11 ms"},
        {"gpu0", 1, 2, 7, "The faster is gpu0, even with the upload",
         "2 ms against 11 ms on cpu1, and with-upload 7 ms against 11 ms"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_lab_report report = {.experiment = tr_lab_experiment_find("crossover")};
        const double times[] = {cases[i].kernel, cases[i].resident, cases[i].with_upload};
        for (size_t k = 0; k < TR_COUNT(times); k++) {
            add(&report, cases[i].device, report.experiment->variants[k]->name, 64, NULL, times[k]);
            add(&report, "cpu1", report.experiment->variants[k]->name, 64, NULL, 11);
        }
        char expected[TR_LAB_VERDICT_SIZE];
        snprintf(expected, sizeof expected,
                 "%s. At 64×64 on %s, resident takes %s; on cpu1, resident takes 11 ms.",
                 cases[i].headline, cases[i].device, cases[i].reason);
        expect_verdict(&report, expected);
    }
}

UNIT_TEST(a_headline_names_the_winner_that_the_reason_gives)
{
    tr_lab_report report = {.experiment = tr_lab_experiment_find("sums")};
    add(&report, "gpu0", "read-ceiling", 64, NULL, 1);
    add(&report, "gpu0", "per-column", 64, NULL, 2);
    add(&report, "gpu0", "per-row", 64, NULL, 6);
    add(&report, "cpu0", "per-column", 64, NULL, 50);
    add(&report, "cpu0", "per-row", 64, NULL, 5);
    expect_verdict(&report,
                   "The fastest way is per-column on gpu0. At 64×64 on gpu0, per-column is "
                   "fastest at 2 ms and per-row takes 3.0× as long; on cpu0, per-row is "
                   "fastest at 5 ms and per-column takes 10× as long.");
    add(&report, "cpu0", "per-column", 64, NULL, 5.1);
    add(&report, "cpu0", "per-row", 64, NULL, 5);
    expect_verdict(&report, "By a hair, the fastest way is per-row. At 64×64 on cpu0, per-row is "
                            "fastest at 5 ms and per-column takes 1.0× as long.");
}

/* Local pays 0.25 + 0.01 A, and private A / B: so local is a tenth ahead once
 * A (0.9 / B − 0.01) > 0.25 + 0.1 B. */
UNIT_TEST(barrier_fits_the_overhead)
{
    tr_lab_report report = {.experiment = tr_lab_experiment_find("barrier")};
    for (const tr_lab_setting *each = report.experiment->settings; each->name; each++) {
        const double a = each->shared_cost, b = each->own_cost;
        add(&report, "gpu0", "arguments", 64, each, b);
        add(&report, "gpu0", "local", 64, each, b + 0.25 + 0.01 * a);
        add(&report, "gpu0", "private", 64, each, b + a / b);
    }
    expect_verdict(&report,
                   "A barrier can pay for itself. At 64×64 on gpu0, the barrier costs 250 µs a "
                   "launch, and local beats "
                   "private by a tenth from A=1 at B=1, from A=16 at B=8 and at no A at B=64.");
}

UNIT_TEST(any_few_points_have_a_verdict)
{
    tr_lab_report report = {.experiment = tr_lab_experiment_find("barrier")};
    expect_verdict(&report, "Nothing could be timed.");
    add(&report, "gpu0", "local", 64, report.experiment->settings, 3);
    add(&report, "gpu0", "constant", 64, report.experiment->settings, 2);
    expect_verdict(&report, "The fastest way is constant. At 64×64 on gpu0, constant is fastest at "
                            "2 ms and local takes 1.5× as "
                            "long (A=1 B=1).");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_check_catches_a_wrong_answer),
        cmocka_unit_test(a_late_slip_or_a_failure_has_no_time),
        cmocka_unit_test(medians_leave_out_the_first_run),
        cmocka_unit_test(cancelling_ends_the_run),
        cmocka_unit_test(crossover_finds_the_size_and_the_uses),
        cmocka_unit_test(crossover_goes_by_whole_runs_and_never_contradicts_itself),
        cmocka_unit_test(a_headline_names_the_winner_that_the_reason_gives),
        cmocka_unit_test(barrier_fits_the_overhead),
        cmocka_unit_test(any_few_points_have_a_verdict),
    };
    tr_prepare_process();
    tr_error error;
    evaluator = tr_evaluator_new(&error);
    const int failed = evaluator ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_evaluator_free(evaluator);
    return failed;
}
