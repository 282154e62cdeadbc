/* Sets, changes or removes one limit of the Regions table, on its rows or on its summary. */
#include "app/dialogs/dialogs.h"

#include "analysis/limits.h"
#include "app/dialogs/form.h"
#include "app/models/region_table.h"
#include "app/widgets/field.h"
#include "base/number.h"

#include <glib/gi18n.h>

enum {
    QUANTITY,
    LOW,
    HIGH,
    ONLY
};

static const struct {
    const char *column, *title;
    bool summary;
} quantities[] = {
    {"mean", N_("Mean"), false},
    {"sd", N_("SD"), false},
    {"min", N_("Minimum"), false},
    {"max", N_("Maximum"), false},
    {"sum", N_("Sum"), false},
    {"net_mean", N_("Net mean"), false},
    {"net_sum", N_("Net sum"), false},
    {"ratio", N_("Ratio to the reference"), false},
    {"min_over_max", N_("Uniformity: lowest / highest"), true},
    {"min_over_mean", N_("Uniformity: lowest / mean"), true},
};

static guint chosen(TrForm *form)
{
    return gtk_drop_down_get_selected(tr_form_field(form, QUANTITY));
}

/* The limit's text up to and with its =, for the caller to free. */
static char *key_of(TrForm *form)
{
    const bool only =
        !quantities[chosen(form)].summary && gtk_check_button_get_active(tr_form_field(form, ONLY));
    const char *region = g_object_get_data(G_OBJECT(form), "tr-region");
    return g_strconcat(only ? region : "", only ? ":" : "", quantities[chosen(form)].column, "=",
                       NULL);
}

static bool is_limit_for(const tr_argument *argument, const char *key)
{
    return argument->parameter == &tr_parameter_limit && g_str_has_prefix(argument->text, key);
}

static void show_end(TrForm *form, int field, double end)
{
    gtk_editable_set_text(tr_form_field(form, field), isinf(end) ? "" : tr_field_number(end).text);
}

static void show_limit(TrForm *form)
{
    const TrWindow *window = TR_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(form)));
    const bool summary = quantities[chosen(form)].summary;
    const tr_measurement *table =
        tr_revision_table(tr_document_get(window->session->document), summary);
    g_autofree char *key = key_of(form);
    tr_limit limit = {.low = -INFINITY, .high = INFINITY};
    for (uint32_t i = 0; table && i < table->arguments.count; i++)
        if (is_limit_for(table->arguments.items[i], key))
            limit = tr_limit_of(table->arguments.items[i]);
    show_end(form, LOW, limit.low);
    show_end(form, HIGH, limit.high);
    gtk_widget_set_sensitive(tr_form_field(form, ONLY),
                             !summary && g_object_get_data(G_OBJECT(form), "tr-region"));
}

/* In its one spelling, since "1." and ".5" would run into the two dots between them. */
static void append_end(TrForm *form, int field, GString *text, tr_error *error)
{
    g_autofree char *typed = tr_form_text(form, field, true);
    double end;
    char digits[TR_NUMBER_SIZE];
    if (tr_parse_double(typed, &end))
        g_string_append(text, tr_format_double(end, digits));
    else if (typed[0])
        tr_error_set(error, TR_ERROR_USAGE, _("'%s' is not a number"), typed);
}

static void apply(TrForm *form, G_GNUC_UNUSED TrSession *session, tr_revision *draft)
{
    const bool summary = quantities[chosen(form)].summary;
    const char *column = quantities[chosen(form)].column;
    g_autofree char *key = key_of(form);
    g_autoptr(GString) text = g_string_new(key);
    append_end(form, LOW, text, &draft->error);
    append_end(form, HIGH, g_string_append(text, ".."), &draft->error);
    const bool empty = g_str_equal(text->str + strlen(key), "..");
    if (empty && !tr_revision_table(draft, summary))
        return;
    const char *name = tr_keep_region_table(draft, summary);
    tr_arguments *arguments = name ? &tr_revision_find(draft, name)->arguments : &(tr_arguments){0};
    for (uint32_t i = arguments->count; i-- > 0;)
        if (is_limit_for(arguments->items[i], key))
            tr_arguments_remove_at(arguments, i, 1);
    const char *needed = g_str_has_prefix(column, "net_") ? "background"
                         : g_str_equal(column, "ratio")   ? "reference"
                                                          : NULL;
    if (!empty && needed && !tr_revision_argument(draft, name, needed))
        tr_error_set(&draft->error, TR_ERROR_USAGE, _("first pick a region as the %s"), needed);
    if (!empty)
        tr_revision_set(draft, name, tr_parameter_limit.name, text->str);
}

void tr_limits_dialog_show(TrWindow *window)
{
    const char *region = tr_document_get(window->session->document)->selected;
    const tr_words unit = tr_preview_say_unit(window->session->preview);
    g_autofree char *in_unit = g_strdup_printf(_(" Values are in %s."), unit.text);
    g_autofree char *note =
        g_strconcat(_("Either end may be left empty. Empty both to remove the limit."),
                    unit.text[0] ? in_unit : NULL, NULL);
    TrForm *form = tr_form_new(window, _("Limits"), note, apply);
    g_object_set_data_full(G_OBJECT(form), "tr-region", g_strdup(region), g_free);
    GtkStringList *titles = gtk_string_list_new(NULL);
    for (size_t i = 0; i < TR_COUNT(quantities); i++)
        gtk_string_list_append(titles, _(quantities[i].title));
    g_autofree char *valid = g_utf8_make_valid(region ? region : _("The selected region"), -1);
    gpointer list = tr_form_add(form, _("Quantity"), gtk_drop_down_new(G_LIST_MODEL(titles), NULL));
    gtk_window_set_focus(GTK_WINDOW(form), tr_form_add(form, _("At least"), NULL));
    tr_form_add(form, _("At most"), NULL);
    gpointer only = tr_form_add(form, _("Only for"), gtk_check_button_new_with_label(valid));
    g_signal_connect_swapped(list, "notify::selected", G_CALLBACK(show_limit), form);
    g_signal_connect_swapped(only, "toggled", G_CALLBACK(show_limit), form);
    show_limit(form);
    gtk_window_present(GTK_WINDOW(form));
}
