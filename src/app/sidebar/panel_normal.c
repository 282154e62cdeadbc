/* The average normal, as numbers and as a dial. */
#include "app/base/wording.h"
#include "app/sidebar/normal_dial.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/control.h"
#include "operations/operations.h"

G_DECLARE_FINAL_TYPE(TrNormalPanel, tr_normal_panel, TR, NORMAL_PANEL, TrPanel)

struct _TrNormalPanel {
    TrPanel parent;
    TrSession *session;
    GtkDrawingArea *dial;
    GtkWidget *figures, *tilt, *azimuth, *length, *vector, *reading, *notice, *options;
};

static tr_words figure(const tr_result *result, const char *column, int decimals, const char *unit)
{
    return tr_say_fixed(result ? tr_table_get(&result->table, 0, column) : NAN, decimals, unit);
}

static void update(gpointer data)
{
    const TrNormalPanel *self = data;
    TrMeasurement *normal = tr_session_find(self->session, TR_NORMAL);
    const tr_result *result = tr_measurement_get_selected(normal);
    tr_label_printf(self->tilt, "%s", figure(result, "tilt_deg", 3, "°").text);
    tr_label_printf(self->azimuth, "%s", figure(result, "azimuth_deg", 1, "°").text);
    tr_label_printf(self->length, "%s", figure(result, "length", 4, "").text);
    tr_label_printf(self->vector, "%s   %s   %s", figure(result, "nx", 4, "").text,
                    figure(result, "ny", 4, "").text, figure(result, "nz", 4, "").text);
    const tr_parameter *as = tr_parameter_find(tr_operation_normal.parameters, "as");
    const char *surface = result ? tr_string(&result->arguments, as) : NULL;
    const bool map = g_strcmp0(surface, "map") == 0, heights = g_strcmp0(surface, "height") == 0;
    tr_label_printf(self->reading, "%s", map ? _("Normal map") : heights ? _("Heights") : "–");
    gtk_widget_queue_draw(GTK_WIDGET(self->dial));
    tr_panel_show_state(normal, self->figures, self->notice);
    /* Nobody who opens a photograph has claimed that it is a normal map. */
    const bool photograph = !tr_document_get_argument(self->session->document, TR_NORMAL, "as") &&
                            strstr(tr_measurement_get_notice(normal), "not be a normal map");
    tr_widget_set_class(self->notice, "warning", !photograph);
    tr_widget_set_class(self->notice, "dim-label", photograph);
    tr_widget_set_class(self->figures, "dim-label", photograph);
    if (photograph)
        tr_label_printf(self->notice, "%s", _("These numbers are for normal maps and heights."));
}

GtkWidget *tr_panel_normal(TrSession *session)
{
    static const char *const options[] = {"as", "green", "rebuild-z", "x-in-alpha", "height-scale"};
    TrNormalPanel *self = g_object_new(tr_normal_panel_get_type(), "session", session, NULL);
    gtk_drawing_area_set_draw_func(self->dial, tr_normal_dial_draw, session, NULL);
    for (size_t i = 0; i < TR_COUNT(options); i++)
        tr_control_add(self->options, session->document, TR_NORMAL, options[i]);
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrNormalPanel, tr_normal_panel, tr_panel_get_type(), "normal-panel.ui",
               TR_CHILD(dial), TR_CHILD(figures), TR_CHILD(tilt), TR_CHILD(azimuth),
               TR_CHILD(length), TR_CHILD(vector), TR_CHILD(reading), TR_CHILD(notice),
               TR_CHILD(options))
