#include "unit.h"

#include "formats/common/mapping.h"
#include "formats/common/samples.h"

static tr_image_info mapped_u16(tr_mapping mapping)
{
    tr_image_info info = {0};
    tr_encoding_describe((tr_encoding){.bits = 16}, &info);
    mapping.function = tr_polynomial;
    mapping.note = "mapped";
    tr_mapping_describe(&mapping, &info);
    return info;
}

UNIT_TEST(saturation_follows_the_top_of_the_range)
{
    assert_true(mapped_u16((tr_mapping){.coefficients = {-32768, 1}}).saturation == 32767);
    assert_true(mapped_u16((tr_mapping){.coefficients = {0, 0, 1}, .divisor = 400}).saturation ==
                65535.0 * 65535 / 400);
}

UNIT_TEST(a_curve_that_is_not_highest_at_the_top_has_no_saturation)
{
    assert_true(mapped_u16((tr_mapping){.coefficients = {7, -0.5}}).saturation == 0);
    assert_true(mapped_u16((tr_mapping){.coefficients = {0, 1e5, -1}}).saturation == 0);
}

UNIT_TEST(values_are_held_in_a_type_that_loses_nothing)
{
    static const struct {
        tr_mapping mapping;
        tr_sample sample;
        bool whole_numbers;
    } cases[] = {
        {{.coefficients = {0, 1}}, TR_SAMPLE_U16, true},
        {{.coefficients = {-32768, 1}}, TR_SAMPLE_F32, true},
        {{.coefficients = {0, 257}}, TR_SAMPLE_F64, true},
        {{.coefficients = {0.5, 1}}, TR_SAMPLE_F64, false},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        const tr_image_info info = mapped_u16(cases[i].mapping);
        assert_int_equal(info.sample, cases[i].sample);
        assert_int_equal(info.whole_numbers, cases[i].whole_numbers);
        assert_true(tr_image_info_is_linear(&info));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saturation_follows_the_top_of_the_range),
        cmocka_unit_test(a_curve_that_is_not_highest_at_the_top_has_no_saturation),
        cmocka_unit_test(values_are_held_in_a_type_that_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
