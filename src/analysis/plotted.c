#include "analysis/plotted.h"

#include "analysis/line_up.h"
#include "base/escape.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define ELLIPSIS "…"

const char *const tr_compare_names[] = {"overlay", "difference", "ratio", NULL};
const char *const tr_align_names[] = {"position", "start", NULL};

static const char *const parts[][TR_MAX_PARTS + 1] = {
    [TR_QUANTITY_MEAN] = {"mean"},
    [TR_QUANTITY_SUM] = {"sum"},
    [TR_QUANTITY_RGB] = {"red", "green", "blue"},
    [TR_QUANTITY_NORMAL] = {"nx", "ny"},
};

/* The measured table or a pinned one, as the rows of all are merged. */
typedef struct {
    const tr_table *table;
    size_t row_count;
    double *positions;
    int32_t columns[TR_MAX_PARTS];
    double divisors[TR_MAX_PARTS];
    size_t row; /* the next to be merged */
    bool here;  /* that row belongs to the one being made */
} source;

typedef struct {
    const tr_plot_options *plotting;
    const char *const *names;
    uint32_t part_count;
    uint32_t source_count;
    source sources[TR_MAX_PINS + 1]; /* the measured one first */
    bool compared;
    tr_plotted *plotted;
    tr_table *table; /* NULL if the measured one says it all */
    int32_t physical;
    tr_physical_line line;
    int32_t unit; /* the measured table's column of that name, which stays last; or -1 */
} merger;

static bool has_quantity(const tr_table *table, tr_quantity quantity, tr_error *error)
{
    for (const char *const *name = parts[quantity]; *name; name++)
        if (tr_table_find(table, *name) < 0)
            return tr_fail(error, TR_ERROR_INPUT, "the table has no column %s", *name);
    return true;
}

bool tr_pin_fits(const tr_table *measured, const tr_table *pinned, const tr_plot_options *plotting,
                 tr_error *error)
{
    return tr_can_line_up(measured, pinned, plotting->align == TR_ALIGN_START, error) &&
           has_quantity(pinned, plotting->quantity, error);
}

static double peak_of(const tr_table *table, int32_t column)
{
    double peak = NAN;
    for (size_t row = 0, rows = tr_table_row_count(table); row < rows; row++)
        peak = fmax(peak, tr_table_number(table, row, column));
    return peak > 0 ? peak : NAN;
}

static bool add_source(merger *all, const tr_table *measured, const tr_table *table,
                       tr_error *error)
{
    const tr_plot_options *plotting = all->plotting;
    source *added = &all->sources[all->source_count++];
    if (!tr_pin_fits(measured, table, plotting, error))
        return all->source_count > 1 &&
               tr_fail(error, error->kind, "pin %u: %s", all->source_count - 1, error->message);
    added->table = table;
    added->row_count = tr_table_row_count(table);
    added->positions = tr_line_up(measured, table, plotting->align == TR_ALIGN_START, error);
    for (uint32_t part = 0; part < all->part_count; part++) {
        added->columns[part] = tr_table_find(table, all->names[part]);
        added->divisors[part] = plotting->normalise ? peak_of(table, added->columns[part]) : 1;
    }
    return added->positions != NULL;
}

/* A curve for each part of each source, but a comparison leaves none for the measured one. */
static bool add_curves(merger *all, tr_error *error)
{
    for (uint32_t pin = all->compared; pin < all->source_count; pin++)
        for (uint32_t part = 0; part < all->part_count; part++) {
            tr_series_point *points =
                tr_alloc(tr_table_row_count(all->sources[pin].table), sizeof *points, error);
            if (!points)
                return false;
            all->plotted->curves[all->plotted->curve_count++] =
                (tr_plotted_curve){{0, points}, all->names[part], part, pin};
        }
    return true;
}

/* A label that does not fit is cut between characters. */
static void add_pin_column(merger *all, uint32_t pin, uint32_t part)
{
    const char *label = all->plotting->pins[pin - 1].label;
    tr_text name = {0};
    tr_text_printf(&name, "pin%u_%s%s%s", pin, all->names[part],
                   all->plotting->normalise ? "_normalised" : "", label && label[0] ? " " : "");
    tr_append_printable(&name, label ? label : "");
    if (name.length >= TR_COLUMN_NAME_SIZE) {
        size_t end = TR_COLUMN_NAME_SIZE - sizeof ELLIPSIS;
        while ((name.data[end] & 0xc0) == 0x80)
            end--;
        memcpy(name.data + end, ELLIPSIS, sizeof ELLIPSIS);
    }
    tr_table_add_column(all->table, name.data ? name.data : "");
    all->table->out_of_memory |= name.out_of_memory;
    tr_text_clear(&name);
}

static void name_columns(merger *all)
{
    const tr_table *measured = all->sources[0].table;
    const bool normalise = all->plotting->normalise;
    for (uint32_t column = 0; column < measured->column_count; column++)
        if ((int32_t)column != all->physical && (int32_t)column != all->unit)
            tr_table_add_column(all->table, measured->names[column]);
    for (uint32_t part = 0; normalise && part < all->part_count; part++)
        tr_table_add_columns(all->table, "%s_normalised", all->names[part]);
    for (uint32_t pin = 1; pin < all->source_count; pin++)
        for (uint32_t part = 0; part < all->part_count; part++) {
            add_pin_column(all, pin, part);
            if (all->compared)
                tr_table_add_columns(
                    all->table, "%s%s_%s_pin%u", all->names[part], normalise ? "_normalised" : "",
                    all->plotting->compare == TR_COMPARE_RATIO ? "over" : "minus", pin);
        }
    if (all->physical >= 0)
        tr_table_add_column(all->table, measured->names[all->physical]);
    if (all->unit >= 0)
        tr_table_add_column(all->table, "unit");
}

static double next_position(const source *from)
{
    return from->row < from->row_count ? from->positions[from->row] : NAN;
}

/* Marks the sources that have the lowest position left, and returns it; NaN at the end. */
static double advance(merger *all)
{
    double lowest = NAN;
    for (uint32_t i = 0; i < all->source_count; i++) {
        all->sources[i].row += all->sources[i].here;
        const double next = next_position(&all->sources[i]);
        lowest = next < lowest || isnan(lowest) ? next : lowest;
    }
    for (uint32_t i = 0; i < all->source_count; i++)
        all->sources[i].here = tr_same_position(lowest, next_position(&all->sources[i]));
    return all->sources[0].here ? next_position(&all->sources[0]) : lowest;
}

static double value_of(const source *from, uint32_t part)
{
    if (!from->here)
        return NAN;
    return tr_table_number(from->table, from->row, from->columns[part]) / from->divisors[part];
}

static double comparison(const merger *all, uint32_t pin, uint32_t part)
{
    const double ours = value_of(&all->sources[0], part);
    const double theirs = value_of(&all->sources[pin], part);
    return all->plotting->compare == TR_COMPARE_RATIO ? ours / theirs : ours - theirs;
}

static void add_points(merger *all, double position)
{
    for (uint32_t i = 0; i < all->plotted->curve_count; i++) {
        tr_plotted_curve *curve = &all->plotted->curves[i];
        const source *from = &all->sources[curve->pin];
        if (!from->here || (all->compared && !all->sources[0].here))
            continue;
        const double value =
            all->compared ? comparison(all, curve->pin, curve->part) : value_of(from, curve->part);
        curve->series.points[curve->series.count++] =
            (tr_series_point){position, isfinite(value) ? value : NAN};
    }
}

static tr_cell cell_of(const source *from, int32_t column, double otherwise)
{
    return from->here ? tr_table_cell(from->table, from->row, (uint32_t)column)
                      : tr_cell_real(otherwise);
}

static void add_row(merger *all, double position)
{
    const source *measured = &all->sources[0];
    const bool normalise = all->plotting->normalise;
    for (int32_t column = 0; column < (int32_t)measured->table->column_count; column++)
        if (column != all->physical && column != all->unit)
            tr_table_add(all->table, cell_of(measured, column, column == 0 ? position : NAN));
    for (uint32_t part = 0; normalise && part < all->part_count; part++)
        tr_table_add(all->table, tr_cell_real(value_of(measured, part)));
    for (uint32_t pin = 1; pin < all->source_count; pin++)
        for (uint32_t part = 0; part < all->part_count; part++) {
            const source *from = &all->sources[pin];
            /* Copied as a cell, an integer sum keeps every digit. */
            tr_table_add(all->table, normalise ? tr_cell_real(value_of(from, part))
                                               : cell_of(from, from->columns[part], NAN));
            if (all->compared)
                tr_table_add(all->table, tr_cell_real(comparison(all, pin, part)));
        }
    if (all->physical >= 0)
        tr_table_add(all->table, cell_of(measured, all->physical,
                                         all->line.origin + position * all->line.step));
    if (all->unit >= 0)
        tr_table_add(all->table, tr_cell_text(all->plotted->result->unit));
}

/* NULL if the table gives none. */
static const char *unit_of(const tr_table *table)
{
    const int32_t column = tr_table_find(table, "unit");
    const tr_cell cell = column >= 0 && table->cell_count > 0
                             ? tr_table_cell(table, 0, (uint32_t)column)
                             : tr_cell_empty();
    return cell.kind == TR_CELL_TEXT ? cell.text : NULL;
}

static void warn(const merger *all, tr_result *result)
{
    bool peakless = false;
    for (uint32_t i = 0; i < all->source_count; i++)
        for (uint32_t part = 0; part < all->part_count; part++)
            peakless = peakless || isnan(all->sources[i].divisors[part]);
    if (peakless)
        tr_result_warn(result, "a curve has no value above 0 to be normalised by");
    for (uint32_t pin = 1; !all->plotting->normalise && pin < all->source_count; pin++) {
        const char *unit = unit_of(all->sources[pin].table);
        if (unit && strcmp(unit, result->unit) != 0)
            tr_result_warn(result, "pin %u is in %s, and the profile is not", pin, unit);
    }
    for (uint32_t i = 0; all->compared && i < all->plotted->curve_count; i += all->part_count) {
        const tr_plotted_curve *curve = &all->plotted->curves[i];
        const size_t rows = tr_table_row_count(all->sources[0].table);
        if (curve->series.count < TR_MIN(rows, tr_table_row_count(all->sources[curve->pin].table)))
            tr_result_warn(result, "pin %u has a point at only %zu of the profile's %zu positions",
                           curve->pin, curve->series.count, rows);
    }
}

static bool merge(merger *all, tr_result *measured, tr_error *error)
{
    const bool adds = all->plotting->normalise || all->source_count > 1;
    tr_result *result = adds ? tr_result_new_like(measured, error) : tr_result_ref(measured);
    all->plotted->result = result;
    all->unit = tr_table_find(&measured->table, "unit");
    all->table = result && adds ? &result->table : NULL;
    if (!result || !add_curves(all, error))
        return false;
    if (adds)
        name_columns(all);
    for (double position = advance(all); !isnan(position); position = advance(all)) {
        add_points(all, position);
        if (adds)
            add_row(all, position);
    }
    if (adds)
        warn(all, result);
    return tr_table_ok(&result->table, error);
}

static bool add_edge(const tr_table *table, const char *name, double sds, double divisor,
                     tr_series *edge, tr_error *error)
{
    const int32_t sd = tr_table_find(table, "sd");
    if (!tr_series_from_table(table, 0, tr_table_find(table, name), edge, error))
        return false;
    for (size_t row = 0; row < edge->count; row++) {
        const double offset = sds == 0 ? 0 : sds * tr_table_number(table, row, sd);
        edge->points[row].value = (edge->points[row].value + offset) / divisor;
    }
    return true;
}

static bool add_band(const tr_table *table, double divisor, tr_spread_band *band, tr_error *error)
{
    return add_edge(table, "min", 0, divisor, &band->min, error) &&
           add_edge(table, "max", 0, divisor, &band->max, error) &&
           add_edge(table, "mean", -1, divisor, &band->below, error) &&
           add_edge(table, "mean", 1, divisor, &band->above, error);
}

bool tr_plotted_make(tr_result *measured, const tr_plot_options *plotting, tr_plotted *plotted,
                     tr_error *error)
{
    const tr_table *table = &measured->table;
    *plotted = (tr_plotted){0};
    merger all = {.plotting = plotting,
                  .names = parts[plotting->quantity],
                  .compared = plotting->compare != TR_COMPARE_OVERLAY && plotting->pin_count > 0,
                  .plotted = plotted,
                  .physical = tr_physical_column(table),
                  .line = tr_physical_line_of(table)};
    while (all.names[all.part_count])
        all.part_count++;
    bool done = add_source(&all, table, table, error);
    for (uint32_t i = 0; done && i < plotting->pin_count; i++)
        done = add_source(&all, table, plotting->pins[i].table, error);
    done = done && merge(&all, measured, error);
    plotted->divisor = all.sources[0].divisors[0];
    if (done && tr_table_find(table, "sd") >= 0 && plotting->quantity == TR_QUANTITY_MEAN &&
        !all.compared)
        done = add_band(table, plotted->divisor, &plotted->band, error);
    for (uint32_t i = 0; i < all.source_count; i++)
        free(all.sources[i].positions);
    if (!done)
        tr_plotted_clear(plotted);
    return done;
}

void tr_plotted_clear(tr_plotted *plotted)
{
    for (uint32_t i = 0; i < plotted->curve_count; i++)
        tr_series_clear(&plotted->curves[i].series);
    tr_series_clear(&plotted->band.min);
    tr_series_clear(&plotted->band.max);
    tr_series_clear(&plotted->band.below);
    tr_series_clear(&plotted->band.above);
    tr_result_unref(plotted->result);
    *plotted = (tr_plotted){0};
}

tr_extent tr_plotted_positions(const tr_plotted *plotted)
{
    const tr_table *table = &plotted->result->table;
    return (tr_extent){tr_table_number(table, 0, 0),
                       tr_table_number(table, tr_table_row_count(table) - 1, 0)};
}

static void include(tr_extent *values, const tr_series *series, tr_range positions,
                    bool logarithmic)
{
    const tr_series seen = tr_series_slice(series, positions.from - 0.5, positions.to + 0.5, 0);
    tr_series_stretch(&seen, logarithmic, values);
}

tr_range tr_plotted_value_range(const tr_plotted *plotted, tr_range positions, bool logarithmic)
{
    tr_extent values = {NAN, NAN};
    for (uint32_t i = 0; i < plotted->curve_count; i++)
        include(&values, &plotted->curves[i].series, positions, logarithmic);
    include(&values, &plotted->band.min, positions, logarithmic);
    include(&values, &plotted->band.max, positions, logarithmic);
    include(&values, &plotted->band.above, positions, logarithmic);
    /* Just above 0 by chance, this edge would stretch a logarithmic axis by decades. */
    if (!logarithmic)
        include(&values, &plotted->band.below, positions, logarithmic);
    return tr_range_around(values, logarithmic);
}
