#include "app/widgets/part.h"

#include "app/base/beside.h"

/* The property's id is the offset of its field. */
static void get_session(GObject *part, guint offset, GValue *value,
                        G_GNUC_UNUSED GParamSpec *property)
{
    g_value_set_object(value, G_STRUCT_MEMBER(gpointer, part, offset));
}

static void set_session(GObject *part, guint offset, const GValue *value,
                        G_GNUC_UNUSED GParamSpec *property)
{
    G_STRUCT_MEMBER(gpointer, part, offset) = g_value_get_object(value);
}

void tr_part_class_init(GtkWidgetClass *klass, const char *file, size_t offset)
{
    g_autofree char *path = g_strconcat(TR_RESOURCES "/", file, NULL);
    G_OBJECT_CLASS(klass)->get_property = get_session;
    G_OBJECT_CLASS(klass)->set_property = set_session;
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), (guint)offset,
        g_param_spec_object("session", NULL, NULL, tr_session_get_type(),
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    gtk_widget_class_set_template_from_resource(klass, path);
}
