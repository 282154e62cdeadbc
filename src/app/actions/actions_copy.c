/* The profiles to the clipboard, with tabs between the cells, as spreadsheets paste them. */
#include "app/actions/actions.h"
#include "app/dialogs/save.h"
#include "app/models/session.h"

static void copy_profile(TrWindow *window, tr_axis axis, const char *done)
{
    const tr_export_style style = {.delimiter = '\t',
                                   .decimal_comma = tr_save_style(window, "").decimal_comma};
    tr_text text = {0};
    tr_error error;
    tr_messages_withdraw(window->session->messages, TR_TOPIC_COPY);
    if (tr_save_plotted(window, axis, style, &text, &error)) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text.data);
        tr_messages_toast(window->session->messages, "%s", done);
    } else {
        tr_messages_report(window->session->messages, TR_TOPIC_COPY, _("Could not copy: %s"),
                           error.message);
    }
    tr_text_clear(&text);
}

static void copy_columns(TrWindow *window)
{
    copy_profile(window, TR_AXIS_COLUMNS,
                 tr_window_has_rows(window) ? _("Copied the column profile")
                                            : _("Copied the profile"));
}

static void copy_rows(TrWindow *window)
{
    copy_profile(window, TR_AXIS_ROWS, _("Copied the row profile"));
}

static const tr_action actions[] = {
    {"copy", N_("Copy Column Profile"), "<Control>c", TR_MENU_MAIN, .activate = copy_columns,
     .is_enabled = tr_window_has_profile},
    {"copy-rows", N_("Copy Row Profile"), "<Control><Shift>c", TR_MENU_MAIN, .activate = copy_rows,
     .is_enabled = tr_window_has_rows},
};

const tr_action_group tr_actions_copy = {N_("Copy"), actions, .count = TR_COUNT(actions)};
