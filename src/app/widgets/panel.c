#include "app/widgets/panel.h"

#include "app/base/beside.h"

static GtkBuildableIface *box_buildable;

static void add_child(GtkBuildable *buildable, GtkBuilder *builder, GObject *child,
                      const char *type)
{
    const TrPanel *self = TR_PANEL(buildable);
    GtkWidget *box = !type ? self->body : g_str_equal(type, "header") ? self->header : NULL;
    if (box)
        tr_append(box, GTK_WIDGET(child));
    else
        box_buildable->add_child(buildable, builder, child, NULL);
}

static void implement_buildable(GtkBuildableIface *buildable)
{
    box_buildable = g_type_interface_peek_parent(buildable);
    buildable->add_child = add_child;
}

G_DEFINE_TYPE_WITH_CODE(TrPanel, tr_panel, GTK_TYPE_BOX,
                        G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, implement_buildable))

static void set_title(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                      G_GNUC_UNUSED GParamSpec *property)
{
    const char *title = g_value_get_string(value);
    tr_label_printf(TR_PANEL(object)->title, "%s", title);
    gtk_accessible_update_property(GTK_ACCESSIBLE(TR_PANEL(object)->fold),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
}

static void tr_panel_class_init(TrPanelClass *klass)
{
    typedef TrPanel Part;
    GtkWidgetClass *part_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->set_property = set_title;
    g_object_class_install_property(G_OBJECT_CLASS(klass), 1,
                                    g_param_spec_string("title", NULL, NULL, "", G_PARAM_WRITABLE));
    gtk_widget_class_set_template_from_resource(part_class, TR_RESOURCES "/panel.ui");
    TR_CHILD(fold), TR_CHILD(title), TR_CHILD(header), TR_CHILD(body);
}

static void tr_panel_init(TrPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *append_row(GtkWidget *box, GtkWidget *title, GtkWidget *end)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    g_object_set(end, "hexpand", TRUE, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_box_append(GTK_BOX(row), title);
    gtk_box_append(GTK_BOX(row), end);
    gtk_box_append(GTK_BOX(box), row);
    return row;
}

GtkWidget *tr_panel_add_row(GtkWidget *box, const char *title, GtkWidget *control)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    return append_row(box, tr_label_new(title, ""), control);
}

GtkWidget *tr_panel_add_number(GtkWidget *box, const char *title)
{
    GtkWidget *number = tr_label_new("", "numeric");
    gtk_label_set_ellipsize(GTK_LABEL(number), PANGO_ELLIPSIZE_END);
    append_row(box, tr_label_new(title, "dim-label"), number);
    return number;
}

void tr_panel_show_state(TrMeasurement *measurement, GtkWidget *numbers, GtkWidget *notice)
{
    const char *text = tr_measurement_get_notice(measurement);
    tr_label_printf(notice, "%s", text);
    gtk_widget_set_visible(notice, text[0] != '\0');
    tr_widget_set_class(numbers, "stale", tr_measurement_is_stale(measurement));
    tr_widget_set_class(notice, "stale", tr_measurement_is_stale(measurement));
}
