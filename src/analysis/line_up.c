#include "analysis/line_up.h"

#include "base/memory.h"
#include "model/length.h"

#include <math.h>
#include <string.h>

#define PHYSICAL "position_"

int32_t tr_physical_column(const tr_table *table)
{
    for (uint32_t column = 0; column < table->column_count; column++)
        if (strncmp(table->names[column], PHYSICAL, strlen(PHYSICAL)) == 0)
            return (int32_t)column;
    return -1;
}

double tr_physical_step(const tr_table *table)
{
    const size_t rows = tr_table_row_count(table);
    if (rows == 0)
        return NAN;
    const double step = tr_table_number(table, rows - 1, tr_physical_column(table)) /
                        tr_table_number(table, rows - 1, 0);
    return isfinite(step) && step > 0 ? step : NAN;
}

static const char *unit_of(const tr_table *table)
{
    return table->names[tr_physical_column(table)] + strlen(PHYSICAL);
}

/* How many measured pixels a pinned one spans; NaN if their units have nothing in common. */
static double pixel_ratio(const tr_table *measured, const tr_table *pinned)
{
    const double ratio = tr_physical_step(pinned) / tr_physical_step(measured);
    return isnan(ratio) ? 1 : ratio * tr_length_ratio(unit_of(pinned), unit_of(measured));
}

bool tr_can_line_up(const tr_table *measured, const tr_table *pinned, bool from_start,
                    tr_error *error)
{
    if (strcmp(measured->names[0], pinned->names[0]) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "it runs along %s, and the profile along %s",
                       pinned->names[0], measured->names[0]);
    if (!from_start && !isnormal(pixel_ratio(measured, pinned)))
        return tr_fail(error, TR_ERROR_INPUT, "its scale in %s cannot be matched to one in %s",
                       unit_of(pinned), unit_of(measured));
    return true;
}

bool tr_same_position(double first, double second)
{
    return fabs(first - second) <= 1e-9 + 1e-12 * fabs(first);
}

/* Past the measured table's end, the pinned one goes on by its own steps. */
static double position_from_start(const tr_table *measured, const tr_table *pinned, size_t row)
{
    const size_t paired = TR_MIN(row, tr_table_row_count(measured) - 1);
    return tr_table_number(measured, paired, 0) +
           (tr_table_number(pinned, row, 0) - tr_table_number(pinned, paired, 0));
}

double *tr_line_up(const tr_table *measured, const tr_table *pinned, bool from_start,
                   tr_error *error)
{
    const size_t rows = tr_table_row_count(pinned);
    const double exact = pixel_ratio(measured, pinned);
    const double ratio = fabs(exact - 1) < 1e-14 ? 1 : exact;
    double *positions = tr_alloc(rows, sizeof *positions, error);
    for (size_t row = 0; positions && row < rows; row++) {
        const double position = from_start ? position_from_start(measured, pinned, row)
                                           : tr_table_number(pinned, row, 0) * ratio;
        const double whole = rint(position);
        positions[row] = tr_same_position(position, whole) ? whole : position;
    }
    return positions;
}
