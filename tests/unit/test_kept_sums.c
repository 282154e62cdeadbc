/* However a rectangle came to its place, its profile is that of reading all of it. */
#include "unit.h"

#include "analyses.h"
#include "analysis/evaluator.h"

enum {
    WIDTH = 301,
    HEIGHT = 157,
    STEPS = 400,
};

static int32_t random_below(int32_t end)
{
    static uint64_t seed = 17;
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return (int32_t)((seed >> 33) % (uint64_t)end);
}

static tr_image *noise(tr_sample sample, uint32_t channels)
{
    const tr_image_info info = {
        .width = WIDTH, .height = HEIGHT, .channels = channels, .sample = sample};
    tr_error error;
    tr_image *image = tr_image_new(&info, &error);
    must(image != NULL, &error);
    for (size_t i = 0; i < image->row_bytes * HEIGHT; i++)
        ((uint8_t *)image->pixels)[i] = (uint8_t)random_below(256);
    return image;
}

/* Moves either end of a side, or both together. It may leave the image in part. */
static void nudge(int32_t *first, uint32_t *length, int32_t side, int32_t reach)
{
    const int32_t kind = random_below(4), by = random_below(2 * reach + 1) - reach;
    const int32_t moved = *first + (kind & 1 ? by : 0);
    const int32_t end = *first + (int32_t)*length + (kind & 2 ? by : 0);
    *first = TR_MIN(TR_MAX(moved, 0), side - 1);
    *length = (uint32_t)TR_MAX(TR_MIN(end, side + 5) - *first, 1);
}

/* The options are shared from step to step, as in the window, so that their mask is too. */
static tr_result *profile(tr_evaluator *evaluator, tr_image *image, tr_rect box,
                          const tr_arguments *options, const tr_evaluation *how)
{
    tr_analysis analysis = {0};
    tr_error error;
    add_measurement(&analysis, "profile --region %d,%d,%u,%u", box.x, box.y, box.width, box.height);
    must(tr_arguments_inherit(&analysis.measurements->arguments, options, &error), &error);
    tr_result *result = tr_evaluate(evaluator, image, analysis.measurements, how, &error);
    must(result || error.kind == TR_ERROR_CANCELLED, &error);
    tr_analysis_clear(&analysis);
    return result;
}

static void assert_same_cells(const tr_table *a, const tr_table *b)
{
    assert_int_equal(a->cell_count, b->cell_count);
    for (size_t i = 0; i < a->cell_count; i++) {
        assert_int_equal(a->cells[i].kind, b->cells[i].kind);
        if (a->cells[i].kind != TR_CELL_EMPTY)
            assert_int_equal(a->cells[i].unsigned_integer, b->cells[i].unsigned_integer);
    }
}

/* The image and the options change now and then, and some steps jump or are cancelled. */
static void drag(const char *device, tr_sample sample, uint32_t channels,
                 const char *const *choices, int32_t choice_count)
{
    tr_error error;
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    tr_image *images[] = {noise(sample, channels), noise(sample, channels)};
    tr_analysis parsed = {0};
    for (int32_t i = 0; i < choice_count; i++)
        add_measurement(&parsed, "profile %s", choices[i]);
    tr_kept_sums kept = {0};
    tr_rect box = {0};
    int32_t image = 0, choice = 0, partial = 0;
    for (int32_t step = 0; step < STEPS; step++) {
        image ^= random_below(30) == 0;
        choice = random_below(8) == 0 ? random_below(choice_count) : choice;
        const tr_arguments *options = &parsed.measurements[choice].arguments;
        if (step % 40 == 0)
            box = (tr_rect){10, 10, WIDTH - 20, HEIGHT - 20};
        const int32_t reach = random_below(20) == 0 ? 100 : 9;
        nudge(&box.x, &box.width, WIDTH, reach);
        nudge(&box.y, &box.height, HEIGHT, reach);
        tr_progress progress = {.cancelled = random_below(20) == 0};
        tr_result *dragged =
            profile(evaluator, images[image], box, options,
                    &(tr_evaluation){.device = device, .progress = &progress, .kept_sums = &kept});
        if (!dragged)
            continue;
        tr_result *whole =
            profile(evaluator, images[image], box, options, &(tr_evaluation){.device = "host"});
        assert_same_cells(&dragged->table, &whole->table);
        assert_same_cells(&dragged->companion->table, &whole->companion->table);
        assert_int_equal(dragged->timing.is_partial, dragged->timing.bytes < whole->timing.bytes);
        partial += dragged->timing.is_partial;
        tr_result_unref(dragged);
        tr_result_unref(whole);
    }
    assert_in_range(partial, STEPS / 4, STEPS);
    tr_kept_sums_clear(&kept);
    tr_analysis_clear(&parsed);
    tr_image_unref(images[0]);
    tr_image_unref(images[1]);
    tr_evaluator_free(evaluator);
}

UNIT_TEST(a_drag_leaves_no_trace_in_the_sums)
{
    static const char *const options[] = {
        "",
        "--exclude circle:150,80,60",
        "--exclude circle:100,80,60",
        "--valid 30,200 --factor 0.1",
        "--channel red",
        "--channel blue",
        "--weights 601",
        "--plot rgb",
        "--linear",
        "--channel alpha",
    };
    drag("host", TR_SAMPLE_U8, 1, options, 4);
    drag("host", TR_SAMPLE_U16, 3, options, 9);
    drag("host", TR_SAMPLE_U8, 4, options, 10);
    drag("cpu", TR_SAMPLE_U16, 1, options, 3);
}

UNIT_TEST(the_chosen_device_reads_only_what_changed_unless_all_is_quick)
{
    static const struct {
        const char *device;
        uint32_t width;
        double quick_ms;
        uint64_t columns_read;
    } steps[] = {
        {"host", 200, 0, 200}, {"host", 203, 0, 3}, {"cpu", 203, 0, 203},
        {"cpu", 198, 0, 5},    {"cpu", 20, 0, 20},  {"host", 204, INFINITY, 204},
    };
    tr_error error;
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    tr_image *image = noise(TR_SAMPLE_U16, 1);
    tr_kept_sums kept = {0};
    for (size_t i = 0; i < TR_COUNT(steps); i++) {
        kept.quick_ms = steps[i].quick_ms;
        tr_result *result =
            profile(evaluator, image, (tr_rect){5, 7, steps[i].width, 100}, &(tr_arguments){0},
                    &(tr_evaluation){.device = steps[i].device, .kept_sums = &kept});
        assert_int_equal(result->timing.bytes, steps[i].columns_read * 100 * sizeof(uint16_t));
        tr_result_unref(result);
    }
    tr_kept_sums_clear(&kept);
    tr_image_unref(image);
    tr_evaluator_free(evaluator);
}

int main(void)
{
    tr_prepare_process();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_leaves_no_trace_in_the_sums),
        cmocka_unit_test(the_chosen_device_reads_only_what_changed_unless_all_is_quick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
