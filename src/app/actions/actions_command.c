/* The transect-cli lines that give the tables on screen, to the clipboard. */
#include "app/actions/actions.h"

#include "app/actions/command_text.h"
#include "app/models/plots.h"
#include "app/models/session.h"
#include "operations/axis.h"
#include "operations/operations.h"

static bool has_plot(TrWindow *window, tr_axis axis)
{
    return tr_plots_side(window->session->plots, axis)->plotted.result != NULL;
}

static bool has_lower_plot(TrWindow *window)
{
    return has_plot(window, TR_AXIS_COLUMNS);
}

static bool has_row_plot(TrWindow *window)
{
    return has_plot(window, TR_AXIS_ROWS);
}

/* Clears the text. `error` is NULL if it is whole. */
static void hand_over(TrWindow *window, tr_text *text, const tr_error *error, const char *done)
{
    tr_messages_withdraw(window->session->messages, TR_TOPIC_COPY);
    if (error) {
        tr_messages_report(window->session->messages, TR_TOPIC_COPY,
                           _("No command gives these numbers: %s"), error->message);
    } else {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text->data);
        tr_messages_toast(window->session->messages, "%s", done);
    }
    tr_text_clear(text);
}

static void copy_plot_command(TrWindow *window, tr_axis axis)
{
    tr_text text = {0};
    tr_error error;
    const bool made = tr_command_for_plot(window, axis, &text, &error);
    const bool pinned = tr_plots_side(window->session->plots, axis)->plotting.pin_count > 0;
    hand_over(window, &text, made ? NULL : &error,
              pinned ? _("Copied the command, with one piped in for each pin")
                     : _("Copied the command"));
}

static void copy_command(TrWindow *window)
{
    copy_plot_command(window, TR_AXIS_COLUMNS);
}

static void copy_rows_command(TrWindow *window)
{
    copy_plot_command(window, TR_AXIS_ROWS);
}

static bool feeds_a_plot(const tr_measurement *measurement)
{
    return measurement->name[0] == '(' && (measurement->operation == &tr_operation_profile ||
                                           (measurement->operation == &tr_operation_normal &&
                                            tr_given(&measurement->arguments, &tr_parameter_axis)));
}

static void copy_all_commands(TrWindow *window)
{
    tr_text text = {0};
    tr_error error;
    bool made = tr_command_for_plot(window, TR_AXIS_COLUMNS, &text, &error) &&
                (!has_row_plot(window) || tr_command_for_plot(window, TR_AXIS_ROWS, &text, &error));
    const tr_analysis *question = tr_measurements_get_question(window->session->measurements);
    for (uint32_t i = 0; made && i < question->count; i++) {
        const tr_measurement *each = &question->measurements[i];
        const tr_result *result =
            tr_measurement_get_result(tr_session_find(window->session, each->name));
        if (result && !feeds_a_plot(each))
            made = tr_command_for_result(window, result, &text, &error);
    }
    hand_over(window, &text, made ? NULL : &error, _("Copied a command for each table"));
}

static const tr_action actions[] = {
    {"copy-command", N_("Copy as Command"), "<Control><Alt>c", TR_MENU_MAIN,
     .activate = copy_command, .is_enabled = has_lower_plot},
    {"copy-rows-command", N_("Copy Row Profile as Command"), "<Control><Alt><Shift>c", TR_MENU_MAIN,
     .activate = copy_rows_command, .is_enabled = has_row_plot},
    {"copy-all-commands", N_("Copy Everything as Commands"), "<Control><Alt>i", TR_MENU_MAIN,
     .activate = copy_all_commands, .is_enabled = has_lower_plot},
};

const tr_action_group tr_actions_command = {N_("Command Line"), actions,
                                            .count = TR_COUNT(actions)};
