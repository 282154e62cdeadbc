/* The size of a pixel: typed, or worked out from a line of known length. */
#include "app/canvas/shape_tools.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/field.h"
#include "base/number.h"

G_DECLARE_FINAL_TYPE(TrScalePanel, tr_scale_panel, TR, SCALE_PANEL, TrPanel)

struct _TrScalePanel {
    TrPanel parent;
    TrSession *session;
    GtkWidget *size, *length, *hint, *remove;
};

static void set_scale(TrSession *session, tr_scale scale)
{
    char digits[TR_NUMBER_SIZE];
    g_autofree char *text = tr_scale_is_set(&scale)
                                ? g_strconcat(tr_format_double(scale.x, digits), scale.unit, NULL)
                                : NULL;
    tr_document_set(session->document, NULL, "scale", text, NULL);
}

static void show_hint(const TrScalePanel *self, const char *text, bool error)
{
    tr_label_printf(self->hint, "%s", text);
    gtk_widget_set_visible(self->hint, text[0] != '\0');
    tr_widget_set_class(self->hint, "error", error);
    tr_widget_set_class(self->hint, "dim-label", !error);
}

static bool store(const TrScalePanel *self, const char *text, double pixels)
{
    tr_scale typed = {0};
    tr_scale scale = {0};
    if (text[0] && !(tr_scale_parse(&typed, text) &&
                     tr_scale_set(&scale, typed.x / pixels, typed.x / pixels, typed.unit))) {
        show_hint(self, _("Type a size above 0 and its unit, such as 10 mm or 5 µm."), true);
        return false;
    }
    set_scale(self->session, scale);
    return true;
}

static bool store_size(gpointer data, const char *text)
{
    return store(data, text, 1);
}

static bool store_length(gpointer data, const char *text)
{
    const TrScalePanel *self = data;
    return store(self, text, tr_line_length(self->session, 1, 1));
}

static void remove_scale(const TrScalePanel *self)
{
    set_scale(self->session, (tr_scale){0});
}

static void update(gpointer data)
{
    const TrScalePanel *self = data;
    const TrSession *session = self->session;
    const bool chosen = tr_current_tool(self->session) == &tr_tool_scale;
    if (!tr_frame_get(session->frame)->image)
        return;
    const tr_scale *scale = &session->scale;
    const bool set = tr_scale_is_set(scale);
    const bool has_line = tr_line_length(session, 1, 1) > 0;
    const char *unit = tr_say_unit(scale);
    const tr_words size = scale->x == scale->y ? tr_say("%.7g %s", scale->x, unit)
                                               : tr_say("%g × %g %s", scale->x, scale->y, unit);
    const tr_words length = tr_say("%.7g %s", tr_line_length(session, scale->x, scale->y), unit);
    tr_field_show(self->size, set ? size.text : "");
    tr_field_show(self->length, set && has_line ? length.text : "");
    gtk_widget_set_visible(gtk_widget_get_parent(self->length), has_line);
    gtk_widget_set_visible(self->remove,
                           tr_document_get_argument(session->document, NULL, "scale") != NULL);
    const char *hint =
        has_line ? _("Type the length of the line, with its unit.")
                 : _("Drag over a known length, or press Ctrl+U and type the size of a pixel.");
    show_hint(self, chosen ? hint : "", false);
}

static void follow_tool(gpointer data)
{
    const TrScalePanel *self = data;
    update(data);
    if (tr_current_tool(self->session) == &tr_tool_scale)
        tr_widget_reveal(data);
}

static void ask_size(gpointer data)
{
    const TrScalePanel *self = data;
    tr_field_ask(self->size);
}

static void ask_length(gpointer data)
{
    const TrScalePanel *self = data;
    if (tr_line_length(self->session, 1, 1) > 0)
        tr_field_ask(self->length);
}

GtkWidget *tr_panel_scale(TrSession *session)
{
    TrScalePanel *self = g_object_new(tr_scale_panel_get_type(), "session", session, NULL);
    tr_field_attach(self->size, store_size, self);
    tr_field_attach(self->length, store_length, self);
    tr_watch(session->view, "changed::tool", self, follow_tool, self);
    tr_watch(session->document, "changed", self, update, self);
    tr_watch(session->frame, "changed", self, update, self);
    tr_on(session->view, TR_TYPE_THE_SCALE, self, ask_size, self);
    tr_on(session->view, TR_TYPE_THE_LENGTH, self, ask_length, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrScalePanel, tr_scale_panel, tr_panel_get_type(), "scale-panel.ui", TR_CHILD(size),
               TR_CHILD(length), TR_CHILD(hint), TR_CHILD(remove), TR_CALLBACK(remove_scale))
