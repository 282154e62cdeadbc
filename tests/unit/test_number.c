#include "unit.h"

#include "base/error.h"
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The texts are Python's repr() of the same doubles, less its ".0". */
UNIT_TEST(writes_the_fewest_digits)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {1.5, "1.5"},
        {-0.1, "-0.1"},
        {0.1 + 0.2, "0.30000000000000004"},
        {120002.0 / 3, "40000.666666666664"},
        {1200, "1200"},
        {1e15, "1000000000000000"},
        {1e16, "1e+16"},
        {0.0001, "0.0001"},
        {0.00001234, "1.234e-05"},
        {1e23, "1e+23"},
        {0x1p-44, "5.684341886080802e-14"},
        {5e-324, "5e-324"},
        {-DBL_MAX, "-1.7976931348623157e+308"},
    };
    char text[TR_NUMBER_SIZE];
    for (size_t i = 0; i < TR_COUNT(cases); i++)
        assert_string_equal(tr_format_double(cases[i].value, text), cases[i].text);
}

UNIT_TEST(any_double_reads_back)
{
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double value, back;
        memcpy(&value, &bits, sizeof value);
        char text[TR_NUMBER_SIZE];
        if (isfinite(value))
            assert_true(tr_parse_double(tr_format_double(value, text), &back) && back == value);
    }
}

UNIT_TEST(refuses_what_is_not_one_number)
{
    double real;
    int64_t integer;
    assert_false(tr_parse_double("", &real));
    assert_false(tr_parse_double("1,5", &real));
    assert_false(tr_parse_double("nan", &real));
    assert_false(tr_parse_double("1e999", &real));
    assert_false(tr_parse_integer("1.0", 0, 9, &integer));
    assert_false(tr_parse_integer("10", 0, 9, &integer));
    assert_false(tr_parse_integer("99999999999999999999", 0, INT64_MAX, &integer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_fewest_digits),
        cmocka_unit_test(any_double_reads_back),
        cmocka_unit_test(refuses_what_is_not_one_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
