/* The average normal, as numbers and as a dial. */
#include "app/base/wording.h"
#include "app/sidebar/normal_dial.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/control.h"
#include "operations/operations.h"

typedef struct {
    TrSession *session;
    GtkWidget *figures;
    GtkWidget *tilt;
    GtkWidget *azimuth;
    GtkWidget *length;
    GtkWidget *vector;
    GtkWidget *reading;
    GtkWidget *notice;
} normal_panel;

static tr_words figure(const tr_result *result, const char *column, int decimals, const char *unit)
{
    return tr_say_fixed(result ? tr_table_get(&result->table, 0, column) : NAN, decimals, unit);
}

static void update(gpointer data)
{
    const normal_panel *self = data;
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
    tr_panel panel = tr_panel_new(_("Average Normal"));
    normal_panel *self = tr_state_new(panel.root, sizeof *self);
    self->session = session;
    GtkWidget *numbers = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    self->tilt = tr_panel_add_number(numbers, _("Tilt"));
    self->azimuth = tr_panel_add_number(numbers, _("Azimuth"));
    self->length = tr_panel_add_number(numbers, _("Length"));
    self->reading = tr_panel_add_number(numbers, _("Read as"));
    GtkWidget *beside = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 16);
    gtk_box_append(GTK_BOX(beside), tr_normal_dial_new(session));
    gtk_box_append(GTK_BOX(beside), numbers);
    self->figures = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    gtk_box_append(GTK_BOX(self->figures), beside);
    self->vector = tr_panel_add_number(self->figures, _("x, y, z"));
    self->notice = tr_paragraph_new("", "caption warning");
    gtk_box_append(GTK_BOX(panel.body), self->figures);
    gtk_box_append(GTK_BOX(panel.body), self->notice);
    tr_panel_add_options(&panel, _("How the Normal Is Read"));
    for (size_t i = 0; i < TR_COUNT(options); i++)
        tr_control_add(panel.options, session->document, TR_NORMAL, options[i]);
    tr_watch(session, "numbers", panel.root, update, self);
    return panel.root;
}
