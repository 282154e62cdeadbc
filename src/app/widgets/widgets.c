#include "app/widgets/widgets.h"

void tr_on(gpointer source, const char *signal, gpointer owner, void (*react)(gpointer data),
           gpointer data)
{
    GClosure *closure = g_cclosure_new_swap(G_CALLBACK(react), data, NULL);
    g_object_watch_closure(owner, closure);
    g_signal_connect_closure(source, signal, closure, TRUE);
}

void tr_watch(gpointer source, const char *signal, gpointer owner, void (*update)(gpointer data),
              gpointer data)
{
    tr_on(source, signal, owner, update, data);
    update(data);
}

void tr_redraw_on(gpointer source, const char *signal, GtkWidget *widget)
{
    g_signal_connect_object(source, signal, G_CALLBACK(gtk_widget_queue_draw), widget,
                            G_CONNECT_SWAPPED);
}

gpointer tr_add_controller(GtkWidget *widget, gpointer controller, gpointer data, ...)
{
    va_list pairs;
    va_start(pairs, data);
    for (const char *signal; (signal = va_arg(pairs, const char *));)
        g_signal_connect_swapped(controller, signal, va_arg(pairs, GCallback), data);
    va_end(pairs);
    gtk_widget_add_controller(widget, controller);
    return controller;
}

gpointer tr_state_new(gpointer owner, size_t size)
{
    gpointer state = g_malloc0(size);
    g_assert(!g_object_get_data(owner, "tr-state"));
    g_object_set_data_full(owner, "tr-state", state, g_free);
    return state;
}

void tr_widget_describe(GtkWidget *widget, const char *text)
{
    gtk_widget_set_tooltip_text(widget, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
}

void tr_widget_set_class(GtkWidget *widget, const char *name, bool present)
{
    if (present)
        gtk_widget_add_css_class(widget, name);
    else
        gtk_widget_remove_css_class(widget, name);
}

void tr_widget_reveal(GtkWidget *widget)
{
    for (GtkWidget *parent; (parent = gtk_widget_get_parent(widget)); widget = parent) {
        if (GTK_IS_STACK(parent) && gtk_widget_get_visible(widget))
            gtk_stack_set_visible_child(GTK_STACK(parent), widget);
        if (GTK_IS_SCROLLED_WINDOW(parent))
            gtk_adjustment_set_value(
                gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(parent)), 0);
        /* The window's own stack has pages that come in their own time. */
        if (gtk_widget_has_css_class(parent, "panels"))
            return;
    }
}

GtkWidget *tr_label_new(const char *text, const char *classes)
{
    g_auto(GStrv) names = g_strsplit(classes, " ", -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_object_new(GTK_TYPE_LABEL, "label", valid, "xalign", 0.0, "css-classes", names, NULL);
}

GtkWidget *tr_paragraph_new(const char *text, const char *classes)
{
    GtkWidget *label = tr_label_new(text, classes);
    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1,
                 "hexpand", TRUE, NULL);
    return label;
}

void tr_label_printf(GtkWidget *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (!g_str_equal(valid, gtk_label_get_text(GTK_LABEL(label))))
        gtk_label_set_text(GTK_LABEL(label), valid);
}

GtkWidget *tr_icon_button_new(const char *icon, const char *action, const char *description)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon);
    gtk_widget_add_css_class(button, "flat");
    gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    tr_widget_describe(button, description);
    return button;
}

GtkWidget *tr_append(GtkWidget *box, GtkWidget *child)
{
    gtk_box_append(GTK_BOX(box), child);
    return child;
}
