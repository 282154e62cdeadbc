/* A part of the window whose widgets are a template in ui/. */
#pragma once

#include "app/models/session.h"
#include "app/widgets/widgets.h"

/* Gives the class its template, and the property `session` for the template to bind through. That
 * is kept in the field at `offset`, without a reference: the session outlives every part. */
void tr_part_class_init(GtkWidgetClass *klass, const char *file, size_t offset);

/* Defines a part's type, whose struct has a field `session`. After the template's file come the
 * TR_CHILD() of each field that takes the object with that id, the TR_CALLBACK() of each function
 * that the template names, and any other call that sets up `part_class`. */
#define TR_DEFINE_PART(Type, prefix, PARENT, file, ...)                                            \
    G_DEFINE_FINAL_TYPE(Type, prefix, PARENT)                                                      \
    static void prefix##_class_init(Type##Class *klass)                                            \
    {                                                                                              \
        typedef Type Part;                                                                         \
        GtkWidgetClass *part_class = GTK_WIDGET_CLASS(klass);                                      \
        tr_part_class_init(part_class, file, offsetof(Part, session));                             \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    static void prefix##_init(Type *self)                                                          \
    {                                                                                              \
        gtk_widget_init_template(GTK_WIDGET(self));                                                \
    }
#define TR_CHILD(field) gtk_widget_class_bind_template_child(part_class, Part, field)
#define TR_CALLBACK(function) gtk_widget_class_bind_template_callback(part_class, function)
#define TR_KEY(key, modifiers, action)                                                             \
    gtk_widget_class_add_binding_action(part_class, key, modifiers, action, NULL)
