#include "app/panels/number_entry.h"

#include "app/widgets.h"
#include "app/wording.h"

#include <math.h>

typedef struct {
    GtkWidget *entry;
    tr_number_typed *typed;
    gpointer data;
    tr_words shown;
} number_entry;

static void take(number_entry *self)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry))));
    char *end;
    const double number = g_strtod(text, &end);
    const bool fine = g_str_equal(text, self->shown.text) ||
                      (end != text && !*end && isfinite(number) && self->typed(self->data, number));
    tr_widget_set_class(self->entry, "error", !fine);
}

GtkWidget *tr_number_entry_new(const char *description, tr_number_typed *typed, gpointer data)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "width-chars", 8, "max-width-chars", 9, "xalign", 1.0, NULL);
    number_entry *self = tr_state_new(entry, sizeof *self);
    *self = (number_entry){.entry = entry, .typed = typed, .data = data};
    tr_widget_describe(entry, description);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(take), self);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(take), self);
    gtk_widget_add_controller(entry, focus);
    g_object_set_data(G_OBJECT(entry), "tr-number", self);
    return entry;
}

void tr_number_entry_show(GtkWidget *entry, double number)
{
    number_entry *self = g_object_get_data(G_OBJECT(entry), "tr-number");
    const tr_words words = isnan(number) ? tr_say("%s", "") : tr_say("%.10g", number);
    if (g_str_equal(words.text, self->shown.text))
        return;
    self->shown = words;
    gtk_editable_set_text(GTK_EDITABLE(entry), words.text);
    gtk_widget_remove_css_class(entry, "error");
}
