/* An entry that shows part of the state, and changes it on Enter or when the focus leaves. */
#pragma once

#include "app/base/wording.h"
#include "app/widgets/panel.h"

/* Takes the typed text, with a point for the locale's decimal sign; false if it will not do. */
typedef bool tr_field_store(gpointer data, const char *text);

/* Makes an entry a field, and returns it. */
GtkWidget *tr_field_attach(GtkWidget *entry, tr_field_store *store, gpointer data);

/* Leaves alone what is being typed, unless `text` is news. */
void tr_field_show(GtkWidget *field, const char *text);

/* The same for a number, to ten digits. NaN empties the field. */
void tr_field_show_rounded(GtkWidget *field, double value);

/* Unfolds the panel that the field is in, and gives the field the keyboard. */
void tr_field_ask(GtkWidget *field);

/* Every digit of a number, with the locale's decimal sign. */
tr_words tr_field_number(double value);

/* Numbers that were typed, or pasted from a spreadsheet, as an option takes them: with decimal
 * points, and commas between them. The caller frees it. */
char *tr_field_list(const char *numbers);
