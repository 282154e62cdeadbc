#include "app/models/curves.h"

#include "operations/operations.h"

void tr_curves_toggle(TrPlots *plots, const char *operation)
{
    const bool wanted = !tr_measurements_find(plots->measurements, operation);
    tr_revision draft = tr_document_draft(plots->document);
    if (wanted)
        tr_revision_add(&draft, tr_operation_find(operation));
    else
        tr_revision_remove(&draft, operation);
    tr_document_commit(plots->document, &draft, TR_EDIT_ONCE, NULL);
    if (wanted && g_str_equal(operation, "cursors"))
        tr_curves_spread_cursors(plots);
    if (wanted)
        g_object_set(plots->view, "sidebar", TRUE, NULL);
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

tr_words tr_say_number(double value, const char *unit)
{
    if (isnan(value))
        return tr_say_value(value);
    const tr_words number = fabs(value) >= 1e4 ? tr_say_value(round(value)) : tr_say("%.5g", value);
    return tr_say("%s%s%s", number.text, unit[0] ? " " : "", unit);
}
