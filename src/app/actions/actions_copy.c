/* The profiles to the clipboard, with tabs between the cells, as spreadsheets paste them. */
#include "app/actions/actions.h"
#include "app/dialogs/save.h"
#include "app/models/waiting.h"

static bool is_stale(const TrSession *session, G_GNUC_UNUSED gconstpointer window)
{
    return tr_plots_are_stale(session->plots);
}

/* Takes over a reference to the window. */
static void copy_profile(TrWindow *window, tr_axis axis, const tr_error *obstacle)
{
    const tr_export_style style = {.delimiter = '\t',
                                   .decimal_comma = tr_save_style(window, "").decimal_comma};
    TrMessages *messages = window->session->messages;
    tr_text text = {0};
    tr_error error = obstacle ? *obstacle : (tr_error){0};
    tr_messages_withdraw(messages, TR_TOPIC_COPY);
    if (!obstacle && tr_save_plotted(window, axis, style, &text, &error)) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text.data);
        tr_messages_toast(messages, "%s",
                          axis == TR_AXIS_ROWS         ? _("Copied the row profile")
                          : tr_window_has_rows(window) ? _("Copied the column profile")
                                                       : _("Copied the profile"));
    } else {
        tr_messages_report(messages, TR_TOPIC_COPY, _("Could not copy: %s"), error.message);
    }
    tr_text_clear(&text);
    g_object_unref(window);
}

static void copy_columns_now(gpointer window, const tr_error *obstacle)
{
    copy_profile(window, TR_AXIS_COLUMNS, obstacle);
}

static void copy_rows_now(gpointer window, const tr_error *obstacle)
{
    copy_profile(window, TR_AXIS_ROWS, obstacle);
}

static void copy_columns(TrWindow *window)
{
    tr_when_current(window->session, is_stale, copy_columns_now, g_object_ref(window));
}

static void copy_rows(TrWindow *window)
{
    tr_when_current(window->session, is_stale, copy_rows_now, g_object_ref(window));
}

static const tr_action actions[] = {
    {"copy", N_("Copy Column Profile"), "<Control>c", TR_MENU_MAIN, .activate = copy_columns,
     .is_enabled = tr_window_has_profile},
    {"copy-rows", N_("Copy Row Profile"), "<Control><Shift>c", TR_MENU_MAIN, .activate = copy_rows,
     .is_enabled = tr_window_has_rows},
};

const tr_action_group tr_actions_copy = {N_("Copy"), actions, .count = TR_COUNT(actions)};
