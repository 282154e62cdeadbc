/* The shape as numbers, which can be typed. */
#include "app/canvas/shape_tools.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/field.h"
#include "base/number.h"

#define MOST_FIELDS 5

static const struct {
    const char *title;
    const char *hint;                   /* until one has been drawn */
    const char *fields[MOST_FIELDS][2]; /* a label, and what it stands for */
} kinds[] = {
    [TR_SELECTION_NONE] = {.title = ""},
    [TR_SELECTION_RECTANGLE] = {N_("Rectangle"),
                                NULL,
                                {{"X", N_("First Column")},
                                 {"Y", N_("First Row")},
                                 {N_("Width"), N_("Width in Pixels")},
                                 {N_("Height"), N_("Height in Pixels")}}},
    [TR_SELECTION_LINE] = {N_("Line"),
                           N_("Drag on the image. Shift snaps to 45°."),
                           {{N_("From X"), N_("X of the Start")},
                            {"Y", N_("Y of the Start")},
                            {N_("To X"), N_("X of the End")},
                            {"Y", N_("Y of the End")},
                            {N_("Width"), N_("Pixels Averaged Across the Line")}}},
    [TR_SELECTION_RADIAL] = {N_("Rings"),
                             N_("Click on the centre."),
                             {{"X", N_("X of the Centre")}, {"Y", N_("Y of the Centre")}}},
    [TR_SELECTION_CROSSHAIR] = {N_("Crosshair"),
                                N_("Point at the image, and click to freeze."),
                                {{"X", N_("The Column")}, {"Y", N_("The Row")}}},
};

G_DECLARE_FINAL_TYPE(TrShapePanel, tr_shape_panel, TR, SHAPE_PANEL, TrPanel)

typedef struct {
    TrShapePanel *panel;
    GtkWidget *label;
    GtkWidget *entry;
} number_field;

struct _TrShapePanel {
    TrPanel parent;
    TrSession *session;
    tr_selection_kind labelled; /* what the fields are named for */
    number_field fields[MOST_FIELDS];
    GtkGrid *grid;
    GtkWidget *length, *hint, *complaint, *type;
};

static bool complain(const TrShapePanel *self, bool whole, tr_range range)
{
    tr_label_printf(self->complaint,
                    whole ? _("Type a whole number from %.0f to %.0f.")
                          : _("Type a number from %.0f to %.0f."),
                    range.from, range.to);
    gtk_widget_set_visible(self->complaint, TRUE);
    return false;
}

static bool store(gpointer data, const char *text)
{
    const number_field *field = data;
    const TrShapePanel *self = field->panel;
    TrSession *session = self->session;
    const size_t index = (size_t)(field - self->fields);
    const tr_rect bounds = tr_image_bounds(tr_frame_get(session->frame)->image);
    const tr_selection selection = session->selection;
    bool whole;
    const tr_range range = tr_selection_limits(&selection, index, bounds, &whole);
    double value;
    if (!tr_parse_double(text, &value) || value < range.from || value > range.to ||
        (whole && value != floor(value)))
        return complain(self, whole, range);
    gtk_widget_set_visible(self->complaint, FALSE);
    tr_document_select(session->document, tr_selection_with_number(selection, index, value, bounds),
                       TR_EDIT_KEYS);
    return true;
}

static void label_fields(TrShapePanel *self, tr_selection_kind kind)
{
    self->labelled = kind;
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        const char *const *names = kinds[kind].fields[i];
        gtk_widget_set_visible(self->fields[i].label, names[0] != NULL);
        gtk_widget_set_visible(self->fields[i].entry, names[0] != NULL);
        if (names[0]) {
            tr_label_printf(self->fields[i].label, "%s", _(names[0]));
            tr_widget_describe(self->fields[i].entry, _(names[1]));
        }
    }
}

/* The angle is anticlockwise from x as displayed, like every other. */
static void show_length(const TrShapePanel *self, const tr_shape *line)
{
    const tr_point way = {line->to.x - line->from.x, line->from.y - line->to.y};
    gtk_widget_set_visible(self->length, self->labelled == TR_SELECTION_LINE);
    if (self->labelled != TR_SELECTION_LINE)
        return;
    const tr_scale *scale = &self->session->scale;
    const tr_words length =
        tr_scale_is_set(scale)
            ? tr_say("%.5g %s", tr_line_length(self->session, scale->x, scale->y),
                     tr_say_unit(scale))
            : tr_say(_("%.1f px"), tr_line_length(self->session, 1, 1));
    const tr_argument *path = tr_document_get_argument(self->session->document, TR_CURVES, "line");
    if (path && path->count > 4)
        tr_label_printf(self->length, _("path of %s"), length.text);
    else
        tr_label_printf(self->length, _("%s at %s"), length.text,
                        tr_say_fixed(atan2(way.y, way.x) * 180 / G_PI, 1, "°").text);
}

static void show_hint(const TrShapePanel *self, tr_selection_kind kind, bool drawn)
{
    const TrSession *session = self->session;

    const bool loose = kind == TR_SELECTION_CROSSHAIR && !session->selection.crosshair.frozen;
    const char *text = "";
    if (!drawn || loose)
        text = _(kinds[kind].hint);
    else
        text = tr_measurement_get_notice(tr_session_find(session, TR_PROFILE));
    g_autofree char *sentence = tr_sentence(text);
    tr_label_printf(self->hint, "%s", sentence);
    gtk_widget_set_visible(self->hint, text[0] != '\0');
}

static void update(gpointer data)
{
    TrShapePanel *self = data;
    const tr_selection selection = self->session->selection;
    const tr_selection_kind drawn = tr_selection_kind_of(&selection);
    const tr_selection_kind coming = tr_current_tool_shape(self->session);
    const tr_selection_kind kind = kinds[coming].hint ? coming : drawn;
    gtk_widget_set_visible(data, kind != TR_SELECTION_NONE);
    if (kind == TR_SELECTION_NONE)
        return;
    const tr_selection_kind typed = kind == drawn ? kind : TR_SELECTION_NONE;
    if (typed != self->labelled)
        label_fields(self, typed);
    for (size_t i = 0; i < MOST_FIELDS && kinds[typed].fields[i][0]; i++)
        tr_field_show(self->fields[i].entry,
                      tr_field_number(tr_selection_number(&selection, i)).text);
    g_object_set(self, "title", _(kinds[kind].title), NULL);
    show_length(self, &selection.shape);
    show_hint(self, kind, kind == drawn);
    gtk_widget_set_visible(self->type, kind != drawn);
}

static void withdraw_complaint(gpointer data)
{
    const TrShapePanel *self = data;
    gtk_widget_set_visible(self->complaint, FALSE);
}

static void take_keyboard(gpointer data)
{
    const TrShapePanel *self = data;
    tr_field_ask(self->fields[0].entry);
}

GtkWidget *tr_panel_shape(TrSession *session)
{
    TrShapePanel *self = g_object_new(tr_shape_panel_get_type(), "session", session, NULL);
    for (int i = 0; i < MOST_FIELDS; i++) {
        number_field *field = &self->fields[i];
        GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 4, "hexpand", TRUE, NULL);
        *field = (number_field){self, tr_label_new("", "dim-label"),
                                tr_field_attach(entry, store, field)};
        gtk_widget_set_margin_start(field->label, i % 2 * 6);
        gtk_grid_attach(self->grid, field->label, i % 2 * 2, i / 2, 1, 1);
        gtk_grid_attach(self->grid, field->entry, i % 2 * 2 + 1, i / 2, 1, 1);
    }
    label_fields(self, TR_SELECTION_NONE);
    tr_watch(session->view, "changed::tool", self, update, self);
    tr_watch(session, "numbers", self, update, self);
    tr_watch(session->document, "changed", self, withdraw_complaint, self);
    tr_on(session->view, TR_TYPE_THE_SHAPE, self, take_keyboard, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrShapePanel, tr_shape_panel, tr_panel_get_type(), "shape-panel.ui", TR_CHILD(grid),
               TR_CHILD(length), TR_CHILD(hint), TR_CHILD(complaint), TR_CHILD(type))
