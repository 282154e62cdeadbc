#include "app/models/curves.h"

#include "analysis/regions.h"
#include "operations/operations.h"
#include "operations/peaks.h"

/* The bands of a lane lie along it, so the first measurement of a tall region reads its rows. */
static bool is_first_of_lane(TrPlots *plots)
{
    const tr_analysis *analysis = &tr_document_get(plots->document)->analysis;
    const tr_result *rows = tr_measurements_get_profile(plots->measurements, TR_AXIS_ROWS);
    for (uint32_t i = 0; i < analysis->count; i++)
        if (tr_reads_profile(analysis->measurements[i].operation))
            return false;
    return rows && tr_arguments_of(&analysis->shared, TR_REGIONS).count > 0 &&
           !tr_document_get_selection(plots->document).crosshair.shown &&
           rows->box.height / 2 > rows->box.width;
}

void tr_curves_add(TrPlots *plots, const tr_operation *operation)
{
    tr_revision draft = tr_document_draft(plots->document);
    if (operation == &tr_operation_peaks && is_first_of_lane(plots))
        tr_revision_set(&draft, TR_CURVES, "axis", "rows");
    tr_revision_add(&draft, operation);
    tr_document_commit(plots->document, &draft, TR_EDIT_ONCE, NULL);
    if (operation == &tr_operation_cursors)
        tr_curves_spread_cursors(plots);
    g_object_set(plots->view, "sidebar", TRUE, NULL);
}

void tr_curves_toggle(TrPlots *plots, const char *operation)
{
    if (!tr_measurements_find(plots->measurements, operation)) {
        tr_curves_add(plots, tr_operation_find(operation));
        return;
    }
    tr_revision draft = tr_document_draft(plots->document);
    tr_revision_remove(&draft, operation);
    tr_document_commit(plots->document, &draft, TR_EDIT_ONCE, NULL);
}

bool tr_curves_use_rows(TrPlots *plots)
{
    return tr_is_by_rows(&tr_revision_find(tr_document_get(plots->document), TR_CURVES)->arguments);
}

void tr_curves_set_rows(TrPlots *plots, bool rows)
{
    tr_document_set(plots->document, TR_CURVES, "axis", rows ? "rows" : NULL, NULL);
}

const tr_result *tr_curves_profile(TrPlots *plots)
{
    const bool rows = tr_curves_use_rows(plots) &&
                      tr_document_get_selection(plots->document).shape.kind == TR_SHAPE_REGION;
    return tr_measurements_get_profile(plots->measurements, rows ? TR_AXIS_ROWS : TR_AXIS_COLUMNS);
}

const tr_result *tr_curves_result_for(TrPlots *plots, const char *name, const tr_result *profile)
{
    const tr_result *result =
        tr_measurement_get_selected(tr_measurements_find(plots->measurements, name));
    const bool fits = result && profile &&
                      tr_is_by_rows(&result->arguments) == tr_is_by_rows(&profile->arguments) &&
                      tr_shape_of(&result->arguments).kind == tr_shape_of(&profile->arguments).kind;
    return fits ? result : NULL;
}

/* The position of the nearest peak within reach, or NaN. */
static double nearest_peak(const tr_result *peaks, double position, double reach)
{
    double nearest = NAN;
    for (size_t row = 0; peaks && row < tr_table_row_count(&peaks->table); row++) {
        const double at = tr_table_get(&peaks->table, row, "position");
        if (fabs(at - position) <= reach) {
            nearest = at;
            reach = fabs(at - position);
        }
    }
    return nearest;
}

bool tr_curves_toggle_peak(TrPlots *plots, double position, double reach)
{
    const tr_result *profile = tr_curves_profile(plots);
    if (!profile || !tr_measurements_find(plots->measurements, "peaks") ||
        !(position >= tr_table_number(&profile->table, 0, 0) &&
          position <= tr_table_number(&profile->table, tr_table_row_count(&profile->table) - 1, 0)))
        return false;
    const double peak =
        nearest_peak(tr_curves_result_for(plots, "peaks", profile), position, reach);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.2f", isnan(peak) ? position : peak);
    tr_revision draft = tr_document_draft(plots->document);
    const bool named = tr_has_named_regions(&draft.analysis.shared) &&
                       !tr_document_get_selection(plots->document).crosshair.shown;
    if (named && !draft.selected) {
        tr_revision_clear(&draft);
        return false;
    }
    tr_arguments_add(
        &tr_revision_find(&draft, "peaks")->arguments,
        tr_argument_parse(isnan(peak) ? &tr_parameter_add_peak : &tr_parameter_remove_peak, text,
                          named ? draft.selected : NULL, &draft.error),
        &draft.error);
    return tr_document_commit(plots->document, &draft, TR_EDIT_ONCE, NULL);
}

const double *tr_curves_cursors(TrPlots *plots)
{
    const tr_argument *between = tr_document_get_argument(plots->document, "cursors", "between");
    return between ? between->numbers : NULL;
}

static void put_cursors(TrPlots *plots, const double cursors[2], tr_edit edit)
{
    tr_revision draft = tr_document_draft(plots->document);
    tr_revision_set_numbers(&draft, "cursors", "between", cursors, 2);
    tr_document_commit(plots->document, &draft, edit, NULL);
}

void tr_curves_move_cursor(TrPlots *plots, uint32_t cursor, double position, tr_edit edit)
{
    const double *old = tr_curves_cursors(plots);
    double cursors[2] = {old ? old[0] : position, old ? old[1] : position};
    cursors[cursor] = position;
    put_cursors(plots, cursors, edit);
}

void tr_curves_spread_cursors(TrPlots *plots)
{
    const tr_result *profile = tr_curves_profile(plots);
    if (!profile || !tr_measurements_find(plots->measurements, "cursors"))
        return;
    const size_t last = tr_table_row_count(&profile->table) - 1;
    put_cursors(plots,
                (double[]){ceil(tr_table_number(&profile->table, last / 3, 0)),
                           floor(tr_table_number(&profile->table, last - last / 3, 0))},
                TR_EDIT_AMEND);
}

double tr_length_in(const tr_result *result, size_t row, const char *column)
{
    const tr_table *table = &result->table;
    const int32_t physical = tr_table_find(table, tr_say("%s_%s", column, result->scale.unit).text);
    return physical < 0 ? tr_table_get(table, row, column) : tr_table_number(table, row, physical);
}

const char *tr_length_unit_of(const tr_result *result)
{
    const tr_scale *scale = &result->scale;
    return tr_scale_is_set(scale) ? tr_say_unit(scale) : _("px");
}
