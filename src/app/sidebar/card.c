#include "app/sidebar/card.h"

#include "app/widgets/control.h"
#include "operations/operations.h"

static void show_profile(const tr_card *card)
{

    gtk_widget_set_visible(gtk_widget_get_parent(card->profile),
                           card->session->selection.shape.kind == TR_SHAPE_REGION);
    GtkWidget *chosen = tr_curves_use_rows(card->session->plots)
                            ? gtk_widget_get_last_child(card->profile)
                            : gtk_widget_get_first_child(card->profile);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(chosen), TRUE);
}

/* A panel that has just been asked for goes to the top, where it can be seen. */
static void come_forward(GtkWidget *root)
{
    GtkWidget *scroller = gtk_widget_get_ancestor(root, GTK_TYPE_SCROLLED_WINDOW);
    if (!scroller)
        return;
    gtk_box_reorder_child_after(GTK_BOX(gtk_widget_get_parent(root)), root, NULL);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)), 0);
}

static void update(gpointer data)
{
    const tr_card *card = data;
    const TrSession *session = card->session;
    const bool wanted = tr_session_find(session, card->name) != NULL;
    if (wanted && !gtk_widget_get_visible(card->panel.root))
        come_forward(card->panel.root);
    gtk_widget_set_visible(card->panel.root, wanted);
    tr_panel_show_state(tr_session_find(session, card->name), card->numbers, card->notice);
    if (card->profile)
        show_profile(card);
}

static void profile_chosen(const tr_card *card, GtkToggleButton *rows)
{
    TrSession *session = card->session;
    const bool active = gtk_toggle_button_get_active(rows);
    if (active != tr_curves_use_rows(session->plots))
        tr_curves_set_rows(session->plots, active);
}

void tr_card_add_control(tr_card *card, const char *title, GtkWidget *control)
{
    GtkWidget *row = tr_panel_add_row(card->panel.body, title, control);
    gtk_widget_add_css_class(row, "compact");
    gtk_box_reorder_child_after(GTK_BOX(card->panel.body), row,
                                gtk_widget_get_prev_sibling(card->notice));
}

static void add_profile_choice(tr_card *card)
{
    GtkWidget *columns = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Columns"), "tooltip-text",
                                      _("Measure the Column Profile"), NULL);
    GtkWidget *rows = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Rows"), "tooltip-text",
                                   _("Measure the Row Profile"), "group", columns, NULL);
    card->profile = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(card->profile, "linked");
    gtk_box_append(GTK_BOX(card->profile), columns);
    gtk_box_append(GTK_BOX(card->profile), rows);
    g_signal_connect_swapped(rows, "toggled", G_CALLBACK(profile_chosen), card);
    tr_card_add_control(card, _("Profile"), card->profile);
}

void tr_card_add_dips(tr_card *card)
{
    GtkWidget *dips = tr_argument_switch_new(card->session->document, TR_CURVES, "dips");
    gtk_widget_set_tooltip_text(dips, _("Measure Dark Bands in Place of Peaks"));
    tr_card_add_control(card, _("Dips"), dips);
}

static void close_card(const tr_card *card)
{
    tr_curves_toggle(card->session->plots, card->name);
}

static void add_buttons(tr_card *card, const char *title, const char *name)
{
    g_autofree char *action = g_strconcat("win.export-", name, NULL);
    g_autofree char *export = g_strdup_printf(_("Export %s"), title);
    g_autofree char *close = g_strdup_printf(_("Close %s"), title);
    GtkWidget *closer = tr_icon_button_new("window-close-symbolic", NULL, close);
    g_signal_connect_swapped(closer, "clicked", G_CALLBACK(close_card), card);
    gtk_widget_add_css_class(card->panel.header, "answer-header");
    gtk_box_append(GTK_BOX(card->panel.header),
                   tr_icon_button_new("document-save-symbolic", action, export));
    gtk_box_append(GTK_BOX(card->panel.header), closer);
}

tr_card *tr_card_new(TrSession *session, const char *name, const char *title)
{
    const tr_panel panel = tr_panel_new(title);
    tr_card *card = tr_state_new(panel.root, sizeof *card);
    *card = (tr_card){session, name, panel, gtk_box_new(GTK_ORIENTATION_VERTICAL, 4),
                      .notice = tr_paragraph_new("", "caption warning")};
    gtk_box_append(GTK_BOX(panel.body), card->notice);
    gtk_box_append(GTK_BOX(panel.body), card->numbers);
    add_buttons(card, title, name);
    if (tr_reads_profile(tr_operation_find(name)))
        add_profile_choice(card);
    tr_watch(session, "numbers", panel.root, update, card);
    return card;
}

GtkWidget *tr_panel_cards(TrSession *session)
{
    static tr_card_builder *const builders[] = {tr_card_peaks,   tr_card_summary,
                                                tr_card_cursors, tr_card_spectrum,
                                                tr_card_beam,    tr_card_uniformity};
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_add_css_class(box, "answers");
    for (size_t i = 0; i < TR_COUNT(builders); i++)
        gtk_box_append(GTK_BOX(box), builders[i](session)->panel.root);
    return box;
}
