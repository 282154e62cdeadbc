/* Small helpers for building widgets and keeping them up to date. */
#pragma once

#include "base/error.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* Calls update(data) now, and at each `signal` of `source` for as long as `owner` lives. */
void tr_watch(gpointer source, const char *signal, gpointer owner, void (*update)(gpointer data),
              gpointer data);

/* The same, but not now. */
void tr_on(gpointer source, const char *signal, gpointer owner, void (*react)(gpointer data),
           gpointer data);

/* Redraws the widget at each `signal` of `source`. */
void tr_redraw_on(gpointer source, const char *signal, GtkWidget *widget);

/* Gives a widget an event controller, which it returns. After `data` come pairs of a signal and
 * the GCallback to call with `data` first. */
gpointer tr_add_controller(GtkWidget *widget, gpointer controller, gpointer data,
                           ...) G_GNUC_NULL_TERMINATED;

/* Zeroed memory that is freed with `owner`. */
gpointer tr_state_new(gpointer owner, size_t size);

/* Gives a control its name for screen readers, and the same as its tooltip. */
void tr_widget_describe(GtkWidget *widget, const char *text);
void tr_widget_set_class(GtkWidget *widget, const char *name, bool present);

/* Brings the widget's page of the sidebar to the front, and scrolls to its top. */
void tr_widget_reveal(GtkWidget *widget);

/* A label that starts at the left. `classes` are style classes with spaces between, or "". */
GtkWidget *tr_label_new(const char *text, const char *classes);

/* The same, wrapping rather than widening its container. */
GtkWidget *tr_paragraph_new(const char *text, const char *classes);

/* Plain text, never markup, which need not be valid UTF-8. */
void tr_label_printf(GtkWidget *label, const char *format, ...) TR_PRINTF(2);

/* A flat button for an action. */
GtkWidget *tr_icon_button_new(const char *icon, const char *action, const char *description);

/* Appends to a box, and returns the child. */
GtkWidget *tr_append(GtkWidget *box, GtkWidget *child);
