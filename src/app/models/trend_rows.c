/* Reading and exporting the rows that trend.c has measured. */
#include "app/models/trend.h"

#include "analysis/reading.h"
#include "operations/operation.h"

static const tr_trend_row *row_at(const TrTrend *trend, guint index)
{
    return &g_array_index(trend->rows, tr_trend_row, index);
}

/* Times that repeat or start again, as in a second file, would fold the curve back on itself. */
static bool has_times(const TrTrend *trend)
{
    double last = -INFINITY;
    for (guint i = 0; i < trend->rows->len; i++) {
        const tr_position *position = &row_at(trend, i)->position;
        if (!position->has_time || !(position->time_s > last))
            return false;
        last = position->time_s;
    }
    return trend->rows->len > 0;
}

void tr_trend_curve_free(gpointer data)
{
    tr_trend_curve *curve = data;
    g_free(curve->label);
    g_free(curve->series.points);
    g_free(curve);
}

static tr_trend_curve *curve_new(const TrTrend *trend, const char *label, const char *column)
{
    const guint count = trend->rows->len;
    tr_trend_curve *curve = g_new(tr_trend_curve, 1);
    *curve = (tr_trend_curve){
        g_strdup(label), column, has_times(trend), {count, g_new(tr_series_point, count)}};
    for (guint i = 0; i < count; i++)
        curve->series.points[i] =
            (tr_series_point){curve->in_seconds ? row_at(trend, i)->position.time_s : i, NAN};
    return curve;
}

GPtrArray *tr_trend_curves(const TrTrend *trend, bool sums)
{
    static const char *const columns[2][2] = {{"mean", "sum"}, {"net_mean", "net_sum"}};
    GPtrArray *curves = g_ptr_array_new_with_free_func(tr_trend_curve_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < trend->rows->len; i++) {
        const tr_trend_row *row = row_at(trend, i);
        if (!row->like)
            continue;
        const tr_table *table = &row->like->table;
        const char *background = tr_string(&row->like->arguments, &tr_parameter_background);
        const char *column = columns[background != NULL][sums];
        const int32_t values = tr_table_find(table, column), names = tr_table_find(table, "roi");
        for (size_t at = 0; values >= 0 && at < table->cell_count; at += table->column_count) {
            const char *name = names < 0 ? "" : row->cells[at + (size_t)names].text;
            if (g_strcmp0(name, background) == 0)
                continue;
            tr_trend_curve *curve = g_hash_table_lookup(by_name, name);
            if (!curve) {
                g_ptr_array_add(curves, curve = curve_new(trend, name, column));
                g_hash_table_insert(by_name, curve->label, curve);
            }
            curve->series.points[i].value = tr_cell_number(row->cells[at + (size_t)values]);
        }
    }
    return curves;
}

void tr_trend_pin(TrTrend *self, bool sums)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    const tr_argument *plane =
        tr_argument_for(&self->question.measurements->arguments, &tr_parameter_plane);
    GPtrArray *curves = tr_trend_curves(self, sums);
    for (guint i = 0; i < curves->len; i++) {
        tr_trend_curve *curve = curves->pdata[i];
        tr_take_string(&curve->label,
                       g_strconcat(curve->label, curve->label[0] ? " · " : "", frame->name,
                                   plane ? " · " : NULL, plane ? plane->text : NULL, NULL));
    }
    g_ptr_array_extend_and_steal(self->pins, curves);
    tr_model_changed(self, NULL);
}

void tr_trend_unpin(TrTrend *self)
{
    g_ptr_array_set_size(self->pins, 0);
    tr_model_changed(self, NULL);
}

bool tr_trend_write(const TrTrend *trend, tr_export_style style, tr_text *out, tr_error *error)
{
    if (!trend->complete)
        return tr_fail(error, TR_ERROR_INPUT, "%s", _("the frames are still being measured"));
    tr_exporter exporter = {.out = out,
                            .style = style,
                            .file_column = trend->sequence->count > 1,
                            .frame_column = true};
    for (guint i = 0; i < trend->rows->len; i++) {
        tr_trend_row row = g_array_index(trend->rows, tr_trend_row, i);
        if (!row.like)
            continue;
        tr_result result = *row.like;
        result.table.cells = row.cells;
        result.timing = row.timing;
        tr_exporter_add_result(&exporter, &result,
                               (tr_origin){trend->sequence->files[row.place.file].path,
                                           row.place.frame, row.position});
    }
    tr_exporter_finish(&exporter);
    return exporter.header.column_count > 0
               ? tr_text_ok(out, error)
               : tr_fail(error, TR_ERROR_INPUT, "%s", _("no frame could be measured"));
}

tr_place tr_trend_place(const TrTrend *trend, const tr_trend_row *row)
{
    const tr_decoded *frame = tr_frame_get(trend->frame);
    return trend->narrowed
               ? (tr_place){row->place.file,
                            tr_axes_find(&frame->axes, frame->frame_count, row->position.index)}
               : row->place;
}

const tr_trend_row *tr_trend_open_row(const TrTrend *trend)
{
    const tr_decoded *frame = tr_frame_get(trend->frame);
    for (guint i = 0; trend->sequence == frame->sequence && i < trend->rows->len; i++) {
        const tr_trend_row *row = row_at(trend, i);
        if (row->place.file == frame->file &&
            (trend->narrowed ? memcmp(row->position.index, frame->position.index,
                                      sizeof frame->position.index) == 0
                             : row->place.frame == frame->frame))
            return row;
    }
    return NULL;
}
