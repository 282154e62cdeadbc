#include "trial.h"

#include <math.h>

static void expect_any(trial *test, double above, bool wanted)
{
    GIVE(test, "above", above);
    tr_result *result = trial_run(test);
    if (expect_rows(test, result, 1))
        expect_cell(test, result, 0, "any", wanted, 0);
    tr_result_unref(result);
}

/* Either side of the maximum, where one pixel decides. */
void check_any(trial *test)
{
    const summary all = summarise(test->scene, test->region);
    if (all.count == 0) {
        expect_any(test, -1e300, false);
        return;
    }
    const double margin = 10 * test->scene->slack * fabs(all.max);
    expect_any(test, all.max + margin, false);
    expect_any(test, nextafter(all.max - margin, -INFINITY), true);
}
