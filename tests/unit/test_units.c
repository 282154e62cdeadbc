/* What the command line cannot show: an operation that knows nothing of units, and the value of one
 * pixel. */
#include "unit.h"

#include "analyses.h"
#include "analysis/evaluator.h"
#include "analysis/plotted.h"
#include "model/luminance.h"

UNIT_TEST(an_operation_that_does_not_scale_its_values_is_given_scaled_ones)
{
    tr_error error;
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    tr_image *image = level_image(4, 10);
    ((uint16_t *)image->pixels)[5] = 26;
    tr_operation unaware = tr_operation_stats;
    unaware.scales_values = false;
    for (int factor = -2; factor <= 2; factor += 4) {
        tr_analysis analysis = {0};
        add_measurement(&analysis, "stats --factor=%d --offset 3", factor);
        analysis.measurements[0].operation = &unaware;
        tr_result *result =
            tr_evaluate(evaluator, image, analysis.measurements, &(tr_evaluation){0}, &error);
        must(result != NULL, &error);
        assert_true(tr_table_get(&result->table, 0, "mean") == factor * 11 + 3);
        assert_true(tr_table_get(&result->table, 0, "sd") == 8);
        assert_true(tr_table_get(&result->table, 0, factor > 0 ? "max" : "min") == factor * 26 + 3);
        tr_result_unref(result);
        tr_analysis_clear(&analysis);
    }
    tr_image_unref(image);
    tr_evaluator_free(evaluator);
}

UNIT_TEST(a_radiance_picture_has_its_view_and_a_luminance_at_each_pixel)
{
    static const char file[] = "#?RADIANCE\nVIEW= -vta -vh 180\n\tVIEW= -vtv\nEXPOSURE=2\n"
                               "VIEW=-vv 170\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x82";
    tr_error error;
    tr_source *source = tr_source_open_memory(file, sizeof file - 1, NULL, &error);
    tr_image *image = source ? tr_source_read(source, 0, NULL, &error) : NULL;
    must(image != NULL, &error);
    assert_string_equal(image->info.view, "-vta -vh 180 -vv 170");
    assert_int_equal(tr_luminance_basis_of(&image->info), TR_LUMINANCE_DECLARED);

    tr_evaluator *evaluator = tr_evaluator_new(&error);
    tr_analysis analysis = {0};
    tr_pixel_values values;
    add_measurement(&analysis, "stats --luminance --valid 100,200");
    must(tr_evaluate_values(evaluator, image, &analysis.measurements[0].arguments, &values, &error),
         &error);
    assert_string_equal(values.unit, "cd/m2");
    const tr_job job = {
        .image = image, .mask = values.usable, .mix = values.mix, .correction = values.correction};
    assert_true(isnan(tr_job_value(&job, 0, 0)));
    assert_true(tr_scaled(values.scaling, tr_job_value(&job, 1, 0)) == 179 * 128.5 / 128);
    tr_pixel_values_clear(&values);
    tr_analysis_clear(&analysis);
    tr_evaluator_free(evaluator);
    tr_image_unref(image);
    tr_source_close(source);
}

UNIT_TEST(the_unit_stays_last_when_a_measured_profile_is_plotted_afterwards)
{
    tr_error error;
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    tr_image *image = level_image(2, 10);
    tr_analysis analysis = {0};
    add_measurement(&analysis, "profile --unit lx");
    tr_result *result =
        tr_evaluate(evaluator, image, analysis.measurements, &(tr_evaluation){0}, &error);
    must(result != NULL, &error);
    tr_plotted plotted;
    tr_plotted_make(result->companion, &(tr_plot_options){.normalise = true}, &plotted, &error);
    const tr_table *table = &plotted.result->table;
    assert_int_equal(tr_table_find(table, "unit"), table->column_count - 1);
    assert_string_equal(tr_table_cell(table, 1, table->column_count - 1).text, "lx");
    tr_plotted_clear(&plotted);
    tr_result_unref(result);
    tr_analysis_clear(&analysis);
    tr_image_unref(image);
    tr_evaluator_free(evaluator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_operation_that_does_not_scale_its_values_is_given_scaled_ones),
        cmocka_unit_test(a_radiance_picture_has_its_view_and_a_luminance_at_each_pixel),
        cmocka_unit_test(the_unit_stays_last_when_a_measured_profile_is_plotted_afterwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
