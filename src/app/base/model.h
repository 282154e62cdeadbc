/* The base of every model. A model assigns to its own fields and then calls tr_model_changed(),
 * which notifies the properties that now differ and emits `changed`. */
#pragma once

#include <glib-object.h>
#include <glib/gi18n.h>
#include <stdbool.h>

G_DECLARE_DERIVABLE_TYPE(TrModel, tr_model, TR, MODEL, GObject)

struct _TrModelClass {
    GObjectClass parent;
    void (*clear)(GObject *object); /* frees what the model holds; may be NULL */
};

typedef enum {
    TR_READ_ONLY,
    TR_WRITABLE, /* setting it emits changed::NAME */
} tr_access;

/* A field of the instance. It is a bool, a uint32_t or an enum (G_TYPE_UINT), a double, a string,
 * or a pointer to an object or a boxed value. The last two cannot be writable. */
typedef struct {
    const char *name;
    GType type;
    size_t offset;
    tr_access access;
} tr_property;

void tr_model_add_properties(gpointer klass, const tr_property *properties, size_t count);
#define TR_PROPERTIES(klass, ...)                                                                  \
    tr_model_add_properties(klass, (const tr_property[]){__VA_ARGS__},                             \
                            G_N_ELEMENTS(((const tr_property[]){__VA_ARGS__})))

/* Defines a model's type. After its prefix come the calls that set up `klass`: TR_CLEAR(),
 * TR_PROPERTIES() and TR_SIGNAL(), which takes the count and the types of a signal's arguments. */
#define TR_DEFINE_MODEL(Type, prefix, ...)                                                         \
    G_DEFINE_FINAL_TYPE(Type, prefix, tr_model_get_type())                                         \
    static void prefix##_class_init(Type##Class *klass)                                            \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    static void prefix##_init(G_GNUC_UNUSED Type *self)                                            \
    {                                                                                              \
    }
#define TR_CLEAR(function) (TR_MODEL_CLASS(klass)->clear = (function))
#define TR_SIGNAL(name, ...)                                                                       \
    g_signal_new(name, G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,           \
                 G_TYPE_NONE, __VA_ARGS__)

/* `detail` may be NULL. */
void tr_model_changed(gpointer model, const char *detail);

/* Makes one model call `react` with itself at each `signal` of another. Models hear of a change in
 * the order in which they were made, and before any widget does. */
#define tr_model_follow(model, source, signal, react)                                              \
    g_signal_connect_object(source, signal, G_CALLBACK(react), model, G_CONNECT_SWAPPED)

/* Frees the string in a field, and puts `text` there, which it takes over. */
void tr_take_string(char **field, char *text);

/* Reads a boolean property, or flips it. */
bool tr_model_get_flag(gpointer model, const char *name);
void tr_model_toggle(gpointer model, const char *name);
