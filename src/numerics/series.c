#include "numerics/series.h"

#include "base/memory.h"

#include <stdlib.h>

bool tr_series_from_table(const tr_table *table, int32_t position_column, int32_t value_column,
                          tr_series *series, tr_error *error)
{
    const size_t count = tr_table_row_count(table);
    tr_series_point *points = tr_alloc(count, sizeof *points, error);
    if (!points)
        return false;
    for (size_t row = 0; row < count; row++)
        points[row] = (tr_series_point){tr_table_number(table, row, position_column),
                                        tr_table_number(table, row, value_column)};
    *series = (tr_series){count, points};
    return true;
}

void tr_series_clear(tr_series *series)
{
    free(series->points);
    *series = (tr_series){0};
}

static size_t count_before(const tr_series *series, double position)
{
    size_t low = 0;
    size_t high = series->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (series->points[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tr_series tr_series_slice(const tr_series *series, double from, double to, size_t margin)
{
    const size_t before = count_before(series, from);
    const size_t through = count_before(series, nextafter(to, INFINITY));
    const size_t first = before - TR_MIN(before, margin);
    const size_t end = TR_MIN(through + margin, series->count);
    return end > first ? (tr_series){end - first, series->points + first} : (tr_series){0};
}

/* What any value stretches. These loops run for every point of every frame, so they compare in a
 * way that needs neither a branch nor a call, and that passes over NaN. */
#define NOTHING ((tr_extent){INFINITY, -INFINITY})

static tr_extent stretched(tr_extent extent, double value)
{
    return (tr_extent){value < extent.low ? value : extent.low,
                       value > extent.high ? value : extent.high};
}

static tr_extent or_nan(tr_extent extent)
{
    return extent.low <= extent.high ? extent : (tr_extent){NAN, NAN};
}

void tr_series_stretch(const tr_series *series, bool positive_only, tr_extent *values)
{
    tr_extent all = stretched(stretched(NOTHING, values->low), values->high);
    for (size_t i = 0; i < series->count; i++)
        if (!positive_only || series->points[i].value > 0)
            all = stretched(all, series->points[i].value);
    *values = or_nan(all);
}

tr_range tr_range_around(tr_extent values, bool logarithmic)
{
    if (isnan(values.low))
        return logarithmic ? (tr_range){1, 10, true} : (tr_range){0, 1, false};
    double room = 0.08 * values.high - 0.08 * values.low;
    /* Differences this small are rounding, which must not be magnified into a curve. */
    const bool flat = room <= 1e-12 * fabs(values.high);
    if (logarithmic) {
        const double factor = flat ? 2 : exp(0.08 * (log(values.high) - log(values.low)));
        return (tr_range){values.low / factor, values.high * factor, true};
    }
    if (flat)
        room = values.high == 0 ? 1 : 0.1 * fabs(values.high);
    return (tr_range){.from = values.low - room, .to = values.high + room};
}

tr_range tr_series_value_range(const tr_series *series)
{
    tr_extent all = {NAN, NAN};
    tr_series_stretch(series, false, &all);
    return tr_range_around(all, false);
}

const tr_series_point *tr_series_nearest(const tr_series *series, double position, double reach)
{
    const tr_series around = tr_series_slice(series, position, position, 1);
    const tr_series_point *nearest = NULL;
    for (size_t i = 0; i < around.count; i++)
        if (fabs(around.points[i].position - position) <= reach) {
            nearest = &around.points[i];
            reach = fabs(nearest->position - position);
        }
    return nearest;
}

void tr_series_decimate(const tr_series *series, tr_range positions, tr_extent *columns,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        columns[i] = NOTHING;
    double previous = NAN;
    for (size_t i = 0; i < series->count; i++) {
        const tr_series_point point = series->points[i];
        const double column = tr_range_fraction(positions, point.position) * (double)count;
        if (column >= 0 && column < (double)count && !isnan(point.value)) {
            tr_extent *extent = &columns[(int64_t)column];
            *extent = stretched(stretched(*extent, point.value), previous);
        }
        previous = point.value;
    }
    for (size_t i = 0; i < count; i++)
        columns[i] = or_nan(columns[i]);
}
