/* Reading and exporting the rows that trend.c has measured. */
#include "app/models/trend.h"

double tr_trend_number(const tr_trend_row *row, const char *column)
{
    const int32_t index = row->like ? tr_table_find(&row->like->table, column) : -1;
    return index < 0 ? NAN : tr_cell_number(row->cells[index]);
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

static int compare_to_row(const void *key, const void *element)
{
    const tr_place *a = key, *b = &((const tr_trend_row *)element)->place;
    return a->file != b->file ? (a->file > b->file) - (a->file < b->file)
                              : (a->frame > b->frame) - (a->frame < b->frame);
}

const tr_trend_row *tr_trend_open_row(const TrTrend *trend)
{
    const tr_decoded *frame = tr_frame_get(trend->frame);
    const tr_place place = tr_decoded_place(frame);
    if (trend->rows->len == 0 || trend->sequence != frame->sequence)
        return NULL;
    return bsearch(&place, trend->rows->data, trend->rows->len, sizeof(tr_trend_row),
                   compare_to_row);
}
