#include "app/widgets/field.h"

#include "app/widgets/focus.h"
#include "base/number.h"

#include <locale.h>

typedef struct {
    GtkWidget *entry;
    tr_field_store *store;
    gpointer data;
    const char *shown;
} field_state;

static const char *typed(const field_state *self)
{
    return gtk_editable_get_text(GTK_EDITABLE(self->entry));
}

static void revert(field_state *self)
{
    if (!g_str_equal(typed(self), self->shown))
        gtk_editable_set_text(GTK_EDITABLE(self->entry), self->shown);
    gtk_widget_remove_css_class(self->entry, "error");
}

static void commit(field_state *self)
{
    if (g_str_equal(typed(self), self->shown)) {
        revert(self);
        return;
    }
    g_autoptr(GString) text = g_string_new(typed(self));
    g_string_replace(text, localeconv()->decimal_point, ".", 0);
    if (self->store(self->data, g_strstrip(text->str)))
        revert(self);
    else
        gtk_widget_add_css_class(self->entry, "error");
}

/* Text that was refused must not stay, looking as if it were in force. */
static void leave(field_state *self)
{
    /* A click outside a popover hides it before the focus leaves. */
    GtkWidget *popover = gtk_widget_get_ancestor(self->entry, GTK_TYPE_POPOVER);
    GtkWidget *shown = popover ? gtk_widget_get_parent(popover) : self->entry;
    if (shown && gtk_widget_get_mapped(shown) && !gtk_widget_has_css_class(self->entry, "error"))
        commit(self);
    revert(self);
}

static void edited(field_state *self)
{
    gtk_widget_remove_css_class(self->entry, "error");
}

/* The image gets the keys back, so that a letter is a shortcut again. A popover keeps them until
 * it is closed. */
static bool finish(const field_state *self)
{
    return !gtk_widget_get_ancestor(self->entry, GTK_TYPE_POPOVER) && tr_focus_image(self->entry);
}

static void entered(field_state *self)
{
    commit(self);
    if (!gtk_widget_has_css_class(self->entry, "error"))
        finish(self);
}

static gboolean pressed(field_state *self, guint key)
{
    if (key != GDK_KEY_Escape)
        return FALSE;
    revert(self);
    return finish(self);
}

GtkWidget *tr_field_attach(GtkWidget *entry, tr_field_store *store, gpointer data)
{
    g_object_set(entry, "max-width-chars", 4, "xalign", 1.0, NULL);
    gtk_widget_add_css_class(entry, "field");
    field_state *self = tr_state_new(entry, sizeof *self);
    *self = (field_state){entry, store, data, .shown = ""};
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(entered), self);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(edited), self);
    tr_add_controller(entry, gtk_event_controller_focus_new(), self, "leave", G_CALLBACK(leave),
                      NULL);
    tr_add_controller(entry, gtk_event_controller_key_new(), self, "key-pressed",
                      G_CALLBACK(pressed), NULL);
    return entry;
}

void tr_field_show(GtkWidget *field, const char *text)
{
    field_state *self = g_object_get_data(G_OBJECT(field), "tr-state");
    if (g_str_equal(text, self->shown))
        return;
    char *valid = g_utf8_make_valid(text, -1);
    g_object_set_data_full(G_OBJECT(field), "tr-shown", valid, g_free);
    self->shown = valid;
    revert(self);
}

void tr_field_show_rounded(GtkWidget *field, double value)
{
    tr_field_show(field, isnan(value) ? "" : tr_say("%.10g", value).text);
}

void tr_field_ask(GtkWidget *field)
{
    gtk_expander_set_expanded(TR_PANEL(gtk_widget_get_ancestor(field, tr_panel_get_type()))->fold,
                              TRUE);
    tr_widget_reveal(field);
    gtk_widget_grab_focus(field);
}

tr_words tr_field_number(double value)
{
    char digits[TR_NUMBER_SIZE];
    g_autoptr(GString) text = g_string_new(tr_format_double(value, digits));
    g_string_replace(text, ".", localeconv()->decimal_point, 1);
    return tr_say("%s", text->str);
}

char *tr_field_list(const char *numbers)
{
    g_autoptr(GString) text = g_string_new(numbers);
    g_string_replace(text, localeconv()->decimal_point, ".", 0);
    g_autoptr(GRegex) gap = g_regex_new("\\s*[,;]\\s*|\\s+", 0, 0, NULL);
    return g_regex_replace_literal(gap, text->str, -1, 0, ",", 0, NULL);
}
