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

tr_physical_line tr_physical_line_of(const tr_table *table)
{
    const size_t rows = tr_table_row_count(table);
    const int32_t column = tr_physical_column(table);
    if (rows == 0 || column < 0)
        return (tr_physical_line){0, NAN};
    const double x0 = tr_table_number(table, 0, 0), x1 = tr_table_number(table, rows - 1, 0);
    const double at0 = tr_table_number(table, 0, column),
                 at1 = tr_table_number(table, rows - 1, column);
    const double size = at1 / x1, step = (at1 - at0) / (x1 - x0);
    /* A pixel size is tried first, since it costs only one rounding. */
    if (isfinite(size) && size > 0 && fabs(size * x0 - at0) <= 1e-9 * fabs(at1))
        return (tr_physical_line){0, size};
    return isnormal(step) ? (tr_physical_line){at0 - step * x0, step} : (tr_physical_line){0, NAN};
}

static const char *unit_of(const tr_table *table)
{
    return table->names[tr_physical_column(table)] + strlen(PHYSICAL);
}

/* How many measured pixels a pinned one spans; NaN if their units have nothing in common. */
static double pixel_ratio(const tr_table *measured, const tr_table *pinned)
{
    const double ratio = tr_physical_line_of(pinned).step / tr_physical_line_of(measured).step;
    return isnan(ratio) ? 1 : ratio * tr_length_ratio(unit_of(pinned), unit_of(measured));
}

/* The measured pixel on which pinned pixel 0 falls. */
static double pixel_offset(const tr_table *measured, const tr_table *pinned)
{
    const tr_physical_line own = tr_physical_line_of(measured), pin = tr_physical_line_of(pinned);
    if (isnan(own.step) || isnan(pin.step))
        return 0;
    return (pin.origin * tr_length_ratio(unit_of(pinned), unit_of(measured)) - own.origin) /
           own.step;
}

bool tr_can_line_up(const tr_table *measured, const tr_table *pinned, bool from_start,
                    tr_error *error)
{
    if (strcmp(measured->names[0], pinned->names[0]) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "it runs along %s, and the profile along %s",
                       pinned->names[0], measured->names[0]);
    if (!from_start && pixel_ratio(measured, pinned) < 0)
        return tr_fail(error, TR_ERROR_INPUT, "its positions run the other way than the profile's");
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
    const double offset = pixel_offset(measured, pinned);
    double *positions = tr_alloc(rows, sizeof *positions, error);
    for (size_t row = 0; positions && row < rows; row++) {
        const double position = from_start ? position_from_start(measured, pinned, row)
                                           : tr_table_number(pinned, row, 0) * ratio + offset;
        const double whole = rint(position);
        positions[row] = tr_same_position(position, whole) ? whole : position;
    }
    return positions;
}
