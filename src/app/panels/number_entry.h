/* An entry for one number, which is taken on Enter or when the focus leaves. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* False refuses the number, and the entry turns red. */
typedef bool tr_number_typed(gpointer data, double number);

GtkWidget *tr_number_entry_new(const char *description, tr_number_typed *typed, gpointer data);

/* Leaves alone what is being typed, unless the number has changed. NaN empties the entry. */
void tr_number_entry_show(GtkWidget *entry, double number);
