/* What a glare result hands over for drawing. Its numbers are tested through the command line. */
#include "analyses.h"
#include "unit.h"

#include "analysis/evaluator.h"

static void paint(tr_image *image, tr_rect area, uint16_t level)
{
    for (uint32_t y = 0; y < area.height; y++)
        for (uint32_t x = 0; x < area.width; x++)
            ((uint16_t *)tr_image_row(image, (uint32_t)area.y + y))[(uint32_t)area.x + x] = level;
}

UNIT_TEST(sources_are_outlined_and_numbered_by_their_light)
{
    /* A window with the sun at its middle, and before them in reading order a lamp. */
    const tr_rect window = {100, 80, 40, 30}, sun = {119, 94, 2, 2}, lamp = {60, 40, 3, 3};
    const tr_rect wanted[] = {window, sun, lamp};
    tr_image *image = level_image(200, 100);
    paint(image, window, 3000);
    paint(image, sun, 60000);
    paint(image, lamp, 2500);
    tr_analysis analysis = {0};
    add_measurement(&analysis, "glare --projection equisolid --factor 1");
    tr_error error;
    tr_measurement flat = {0};
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    must(evaluator && tr_analysis_flatten(&analysis, analysis.measurements, &flat, &error), &error);
    const tr_evaluation how = {.device = "host", .for_display = true};
    tr_result *result = tr_evaluate(evaluator, image, &flat, &how, &error);
    must(result != NULL, &error);

    assert_int_equal(result->sources->count, TR_COUNT(wanted));
    for (uint32_t i = 0; i < TR_COUNT(wanted); i++) {
        const tr_region *source = &result->sources->items[i];
        const tr_point centre = result->source_centres[i];
        assert_string_equal(source->name, ((char[]){(char)('1' + i), '\0'}));
        assert_true(tr_rect_equal(source->box, wanted[i]));
        assert_int_equal(source->area, tr_rect_area(wanted[i]));
        assert_true(hypot(centre.x - wanted[i].x - (wanted[i].width - 1) / 2.0,
                          centre.y - wanted[i].y - (wanted[i].height - 1) / 2.0) < 1e-9);
    }
    tr_result_unref(result);
    tr_evaluator_free(evaluator);
    tr_measurement_clear(&flat);
    tr_analysis_clear(&analysis);
    tr_image_unref(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sources_are_outlined_and_numbered_by_their_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
