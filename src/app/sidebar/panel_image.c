/* What the file holds, what was done to it on the way in, and how its samples become values. */
#include "analysis/camera_parameters.h"
#include "analysis/combining.h"
#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "analysis/units.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/control.h"

G_DECLARE_FINAL_TYPE(TrFilePanel, tr_file_panel, TR, FILE_PANEL, TrPanel)

struct _TrFilePanel {
    TrPanel parent;
    TrSession *session;
    GtkWidget *format, *frame, *notes;
};

static void update(gpointer data)
{
    static const char *const layouts[] = {N_("grey"), N_("grey and alpha"), N_("RGB"), N_("RGBA")};
    const TrFilePanel *self = data;
    const TrSession *session = self->session;
    const tr_decoded *frame = tr_frame_get(session->frame);
    if (!frame->image)
        return;
    tr_image_info info = frame->image->info;
    g_autofree char *format = g_ascii_strup(frame->format, -1);
    tr_label_printf(self->format, "%s, %s", format, _(layouts[info.channels - 1]));
    tr_label_printf(self->frame, _("%u of 0–%u"), frame->frame, frame->frame_count - 1);
    gtk_widget_set_visible(gtk_widget_get_parent(self->frame), frame->frame_count > 1);
    const tr_values values = tr_values_of(tr_document_get_shared(session->document));
    tr_values_add_notes(&values, &info);
    tr_label_printf(self->notes, "%s", info.notes);
    gtk_widget_set_visible(self->notes, info.notes[0] != '\0');
}

GtkWidget *tr_panel_image(TrSession *session)
{
    GtkWidget *self = g_object_new(tr_file_panel_get_type(), "session", session, NULL);
    tr_watch(session, "numbers", self, update, self);
    return self;
}

TR_DEFINE_PART(TrFilePanel, tr_file_panel, tr_panel_get_type(), "file-panel.ui", TR_CHILD(format),
               TR_CHILD(frame), TR_CHILD(notes))

static const struct {
    const char *title;
    const tr_parameter *const *parameters;
    bool is_rare;
} groups[] = {
    {N_("Values"), tr_value_parameters, false},
    {N_("Correction"), tr_correction_parameters, false},
    {N_("Units"), tr_unit_parameters, true},
    {N_("Skipped Pixels"), tr_skip_parameters, true},
    {N_("Lens and Second Image"), tr_combining_parameters, true},
    {N_("Camera"), tr_camera_parameters, true},
    {N_("Reading the File"), tr_file_parameters, true},
};

typedef struct {
    TrDocument *document;
    const tr_parameter *const *parameters;
    GtkExpander *fold;
    bool in_use;
} group_panel;

/* The scale has a panel, the frame has sliders, and a dump's layout has a dialog. */
static bool needs_control(const tr_parameter *parameter)
{
    static const char *const elsewhere[] = {"scale", "frame", "raw", NULL};
    return parameter->repeats == 0 && !g_strv_contains(elsewhere, parameter->name);
}

/* What changes the numbers must not stay folded away unseen. */
static void unfold_if_in_use(gpointer data)
{
    group_panel *self = data;
    const bool before = self->in_use;
    self->in_use = false;
    for (const tr_parameter *const *each = self->parameters; *each; each++)
        self->in_use |=
            needs_control(*each) && tr_given(tr_document_get_shared(self->document), *each);
    if (self->in_use && !before)
        gtk_expander_set_expanded(self->fold, TRUE);
}

GtkWidget *tr_panel_values(TrSession *session)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_add_css_class(box, "more-panels");
    for (size_t i = 0; i < TR_COUNT(groups); i++) {
        TrPanel *panel = g_object_new(tr_panel_get_type(), "title", _(groups[i].title), NULL);
        group_panel *self = tr_state_new(tr_append(box, GTK_WIDGET(panel)), sizeof *self);
        *self = (group_panel){session->document, groups[i].parameters, .fold = panel->fold};
        gtk_expander_set_expanded(self->fold, !groups[i].is_rare);
        for (const tr_parameter *const *each = self->parameters; *each; each++)
            if (needs_control(*each))
                tr_control_add(panel->body, session->document, NULL, (*each)->name);
        if (self->parameters == tr_unit_parameters)
            tr_append(panel->body,
                      g_object_new(GTK_TYPE_BUTTON, "label", _("Calibrate with a Meter…"),
                                   "action-name", "win.calibrate", NULL));
        tr_watch(session->document, "changed", panel, unfold_if_in_use, self);
    }
    return box;
}
