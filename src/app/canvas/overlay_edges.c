/* A map of a chart's sharpness: the MTF50 of each edge that was found, written on that edge. */
#include "app/canvas/overlays.h"

#include "app/base/wording.h"
#include "render/draw/lettering.h"

#define MOST_LABELS 1000

void tr_overlay_edges(cairo_t *cr, const TrSession *session)
{
    const tr_result *result = tr_measurement_get_result(tr_session_find(session, "mtf"));
    const tr_table *table = result ? &result->table : NULL;
    if (!table || tr_table_find(table, "x") < 0 || tr_table_find(table, "mtf50") < 0)
        return;
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    for (size_t row = 0; row < MIN(tr_table_row_count(table), MOST_LABELS); row++) {
        const tr_point middle = {tr_table_get(table, row, "x"), tr_table_get(table, row, "y")};
        const tr_point at = tr_viewport_to_screen(tr_view_get_viewport(session->view), middle);
        const tr_point size =
            tr_lettering_set(layout, tr_say_fixed(tr_table_get(table, row, "mtf50"), 3, "").text);
        cairo_rectangle(cr, round(at.x - size.x / 2) - 2, round(at.y - size.y / 2), size.x + 4,
                        size.y);
        cairo_set_source_rgb(cr, 1, 0.84, 0.25);
        cairo_fill(cr);
        cairo_set_source_rgb(cr, 0, 0, 0);
        tr_lettering_show(cr, layout, at, (tr_point){0.5, 0.5});
    }
}
