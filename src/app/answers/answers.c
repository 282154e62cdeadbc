#include "app/answers/answers.h"

#include <glib/gi18n.h>

void tr_answers_toggle(TrView *view, tr_measure measure)
{
    TrSession *session = view->session;
    const bool wanted = !session->wanted[measure];
    if (wanted && measure == TR_MEASURE_CURSORS)
        tr_answers_spread_cursors(session);
    if (measure == TR_MEASURE_SPECTRUM)
        tr_session_want(session, TR_MEASURE_PERIODS, wanted);
    tr_session_want(session, measure, wanted);
    if (wanted)
        tr_view_set_sidebar(view, true);
}

void tr_answers_use_rows(TrSession *session, bool rows)
{
    tr_request request = session->request;
    request.curve.on_rows = rows;
    tr_session_set_request(session, &request);
}

void tr_answers_use_dips(TrSession *session, bool dips)
{
    tr_request request = session->request;
    request.curve.dips = dips;
    tr_session_set_request(session, &request);
}

const tr_result *tr_answers_profile(const TrSession *session)
{
    const tr_request *request = &session->request;
    const bool rows = request->curve.on_rows && request->shape.kind == TR_SHAPE_REGION;
    return tr_session_profile(session, rows ? TR_AXIS_ROWS : TR_AXIS_COLUMNS);
}

const tr_result *tr_answer_for(const TrSession *session, tr_measure measure,
                               const tr_result *profile)
{
    const tr_result *answer = session->measurements[measure].result;
    const bool fits = answer && profile && answer->request.axis == profile->request.axis &&
                      answer->request.shape.kind == profile->request.shape.kind;
    return fits ? answer : NULL;
}

void tr_answers_move_cursor(TrSession *session, uint32_t cursor, double position)
{
    tr_request request = session->request;
    request.curve.cursors[cursor] = position;
    if (position != session->request.curve.cursors[cursor])
        tr_session_adjust(session, TR_MEASURE_CURSORS, &request);
}

void tr_answers_spread_cursors(TrSession *session)
{
    const tr_result *profile = tr_answers_profile(session);
    if (!profile)
        return;
    const size_t last = tr_table_row_count(&profile->table) - 1;
    tr_request request = session->request;
    request.curve.has_cursors = true;
    request.curve.cursors[0] = ceil(tr_table_number(&profile->table, last / 3, 0));
    request.curve.cursors[1] = floor(tr_table_number(&profile->table, last - last / 3, 0));
    tr_session_adjust(session, TR_MEASURE_CURSORS, &request);
}

double tr_answer_length(const tr_result *result, size_t row, const char *column)
{
    const tr_table *table = &result->table;
    const int32_t physical =
        tr_table_find(table, tr_say("%s_%s", column, result->request.scale.unit).text);
    return physical < 0 ? tr_table_get(table, row, column) : tr_table_number(table, row, physical);
}

const char *tr_answer_unit(const tr_result *result)
{
    const tr_scale *scale = &result->request.scale;
    return tr_scale_is_set(scale) ? tr_say_unit(scale) : _("px");
}

tr_words tr_say_figure(double value, const char *unit)
{
    if (isnan(value))
        return tr_say_value(value);
    const tr_words number = fabs(value) >= 1e4 ? tr_say_value(round(value)) : tr_say("%.5g", value);
    return tr_say("%s%s%s", number.text, unit[0] ? " " : "", unit);
}
