#include "app/base/model.h"

#include <math.h>
#include <stdint.h>

typedef struct {
    GArray *announced; /* the value of each property at the last change, or NULL before any */
} TrModelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TrModel, tr_model, G_TYPE_OBJECT)

static guint changed_signal;

/* A property's id is the offset of its field. */
static void get_property(GObject *object, guint offset, GValue *value,
                         G_GNUC_UNUSED GParamSpec *property)
{
    if (G_VALUE_HOLDS_BOOLEAN(value))
        g_value_set_boolean(value, G_STRUCT_MEMBER(bool, object, offset));
    else if (G_VALUE_HOLDS_UINT(value))
        g_value_set_uint(value, G_STRUCT_MEMBER(uint32_t, object, offset));
    else if (G_VALUE_HOLDS_DOUBLE(value))
        g_value_set_double(value, G_STRUCT_MEMBER(double, object, offset));
    else if (G_VALUE_HOLDS_STRING(value))
        g_value_set_string(value, G_STRUCT_MEMBER(char *, object, offset));
    else if (G_VALUE_HOLDS_BOXED(value))
        g_value_set_boxed(value, G_STRUCT_MEMBER(gpointer, object, offset));
    else
        g_value_set_object(value, G_STRUCT_MEMBER(gpointer, object, offset));
}

static void set_property(GObject *object, guint offset, const GValue *value, GParamSpec *property)
{
    g_auto(GValue) old = G_VALUE_INIT;
    get_property(object, offset, g_value_init(&old, property->value_type), property);
    if (g_param_values_cmp(property, &old, value) == 0)
        return;
    if (G_VALUE_HOLDS_BOOLEAN(value))
        G_STRUCT_MEMBER(bool, object, offset) = g_value_get_boolean(value);
    else if (G_VALUE_HOLDS_UINT(value))
        G_STRUCT_MEMBER(uint32_t, object, offset) = g_value_get_uint(value);
    else if (G_VALUE_HOLDS_DOUBLE(value))
        G_STRUCT_MEMBER(double, object, offset) = g_value_get_double(value);
    else
        tr_take_string(G_STRUCT_MEMBER_P(object, offset), g_value_dup_string(value));
    tr_model_changed(object, property->name);
}

static GParamSpec *specify(const tr_property *property)
{
    const char *name = property->name;
    const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS | G_PARAM_EXPLICIT_NOTIFY |
                              (property->access == TR_WRITABLE ? G_PARAM_WRITABLE : 0);
    switch (G_TYPE_FUNDAMENTAL(property->type)) {
    case G_TYPE_BOOLEAN:
        return g_param_spec_boolean(name, NULL, NULL, FALSE, flags);
    case G_TYPE_UINT:
        return g_param_spec_uint(name, NULL, NULL, 0, G_MAXUINT, 0, flags);
    case G_TYPE_DOUBLE:
        return g_param_spec_double(name, NULL, NULL, -INFINITY, INFINITY, 0, flags);
    case G_TYPE_STRING:
        return g_param_spec_string(name, NULL, NULL, NULL, flags);
    case G_TYPE_BOXED:
        return g_param_spec_boxed(name, NULL, NULL, property->type, flags);
    default:
        return g_param_spec_object(name, NULL, NULL, property->type, flags);
    }
}

void tr_model_add_properties(gpointer klass, const tr_property *properties, size_t count)
{
    G_OBJECT_CLASS(klass)->get_property = get_property;
    G_OBJECT_CLASS(klass)->set_property = set_property;
    for (size_t i = 0; i < count; i++)
        g_object_class_install_property(klass, (guint)properties[i].offset,
                                        specify(&properties[i]));
}

static void notify_differences(GObject *object)
{
    TrModelPrivate *self = tr_model_get_instance_private(TR_MODEL(object));
    guint count;
    g_autofree GParamSpec **properties =
        g_object_class_list_properties(G_OBJECT_GET_CLASS(object), &count);
    if (!self->announced) {
        self->announced = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(GValue)), count);
        g_array_set_clear_func(self->announced, (GDestroyNotify)g_value_unset);
    }
    g_object_freeze_notify(object);
    for (guint i = 0; i < count; i++) {
        GValue *old = &g_array_index(self->announced, GValue, i), now = G_VALUE_INIT;
        g_object_get_property(object, properties[i]->name, &now);
        if (!G_IS_VALUE(old) || g_param_values_cmp(properties[i], old, &now) != 0)
            g_object_notify_by_pspec(object, properties[i]);
        g_value_unset(old);
        *old = now;
    }
    g_object_thaw_notify(object);
}

void tr_model_changed(gpointer model, const char *detail)
{
    notify_differences(model);
    g_signal_emit(model, changed_signal, g_quark_from_string(detail));
}

bool tr_model_get_flag(gpointer model, const char *name)
{
    gboolean value;
    g_object_get(model, name, &value, NULL);
    return value;
}

void tr_model_toggle(gpointer model, const char *name)
{
    g_object_set(model, name, !tr_model_get_flag(model, name), NULL);
}

void tr_take_string(char **field, char *text)
{
    g_free(*field);
    *field = text;
}

static void finalize(GObject *object)
{
    TrModelPrivate *self = tr_model_get_instance_private(TR_MODEL(object));
    if (TR_MODEL_GET_CLASS(object)->clear)
        TR_MODEL_GET_CLASS(object)->clear(object);
    g_clear_pointer(&self->announced, g_array_unref);
    G_OBJECT_CLASS(tr_model_parent_class)->finalize(object);
}

static void tr_model_class_init(TrModelClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal =
        g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                     NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tr_model_init(G_GNUC_UNUSED TrModel *self)
{
}
