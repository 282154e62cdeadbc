#include "../unit.h"

#include "render/strip_chart.h"

#include <stdlib.h>

/* An hour at 64 frames a second. The first series is twice the time. The second is 0 but for one
 * spike, and has no values in the last ten seconds. */
static tr_strip_chart *after_an_hour(double span_s)
{
    tr_error error;
    tr_strip_chart *strip = tr_strip_chart_new(2, span_s, &error);
    for (uint32_t frame = 0; frame < 3600 * 64; frame++) {
        const double time_s = frame / 64.0;
        tr_strip_chart_add(strip, time_s,
                           (const double[]){2 * time_s, time_s >= 3590 ? NAN
                                                        : frame == 999 ? 7.0
                                                                       : 0.0});
    }
    return strip;
}

static void keeps_a_span_or_all_with_its_extremes(void **state)
{
    (void)state;
    static tr_strip_curves curves;
    for (int all = 0; all < 2; all++) {
        tr_strip_chart *strip = after_an_hour(all ? INFINITY : 60);
        tr_strip_chart_read(strip, 0, &curves);
        assert_in_range(curves.count, TR_STRIP_BINS / 2, TR_STRIP_BINS);
        assert_true(curves.low[0].value == (all ? 0 : 2 * 3540));
        assert_true(curves.high[curves.count - 1].value == 2 * (3600 - 1 / 64.0));
        for (size_t i = 0; i < curves.count; i++)
            assert_true(curves.mean[i].value == 2 * curves.mean[i].position);
        tr_strip_chart_read(strip, 1, &curves);
        double highest = 0;
        for (size_t i = 0; i < curves.count; i++)
            highest = fmax(highest, curves.high[i].value);
        assert_true(highest == (all ? 7 : 0));
        assert_true(all || isnan(curves.mean[curves.count - 1].value));

        tr_strip_chart_add(strip, 1e6, (const double[]){5, 5});
        tr_strip_chart_read(strip, 0, &curves);
        assert_int_equal(curves.count, all ? 3 : 1);
        free(strip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_a_span_or_all_with_its_extremes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
