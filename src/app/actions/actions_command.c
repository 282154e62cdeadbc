/* The transect-cli lines that give the tables on screen, to the clipboard. */
#include "app/actions/actions.h"

#include "app/actions/command_text.h"
#include "app/plot/plots.h"
#include "app/state/problems.h"

static bool has_plot(TrWindow *window, tr_axis axis)
{
    return tr_plots_side(tr_plots_of(window->view), axis)->plotted.result != NULL;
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
    tr_problem_withdraw(window->session, TR_TOPIC_COPY);
    if (error) {
        tr_problem_report(window->session, TR_TOPIC_COPY, _("No command gives these numbers: %s"),
                          error->message);
    } else {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text->data);
        tr_window_toast(window, "%s", done);
    }
    tr_text_clear(text);
}

static void copy_plot_command(TrWindow *window, tr_axis axis)
{
    tr_text text = {0};
    tr_error error;
    const bool made = tr_command_for_plot(window, axis, &text, &error);
    const bool pinned = tr_plots_side(tr_plots_of(window->view), axis)->plotting.pin_count > 0;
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

static bool feeds_a_plot(const tr_request *request)
{
    return request->op == TR_OP_PROFILE ||
           (request->op == TR_OP_NORMAL && request->axis != TR_AXIS_DEFAULT);
}

static void copy_all_commands(TrWindow *window)
{
    tr_text text = {0};
    tr_error error;
    bool made = tr_command_for_plot(window, TR_AXIS_COLUMNS, &text, &error) &&
                (!has_row_plot(window) || tr_command_for_plot(window, TR_AXIS_ROWS, &text, &error));
    for (size_t i = 0; made && i < TR_MEASURE_COUNT; i++) {
        const tr_result *result = window->session->measurements[i].result;
        if (result && !feeds_a_plot(&result->request))
            made = tr_command_for_result(window, result, &text, &error);
    }
    hand_over(window, &text, made ? NULL : &error, _("Copied a command for each table"));
}

static const tr_action actions[] = {
    {"copy-command", N_("Copy as Command"), "<Control><Alt>c", TR_MENU_EXPORT,
     .activate = copy_command, .is_enabled = has_lower_plot},
    {"copy-rows-command", N_("Copy Row Profile as Command"), "<Control><Alt><Shift>c",
     TR_MENU_EXPORT, .activate = copy_rows_command, .is_enabled = has_row_plot},
    {"copy-all-commands", N_("Copy Everything as Commands"), "<Control><Alt>i", TR_MENU_EXPORT,
     .activate = copy_all_commands, .is_enabled = has_lower_plot},
};

const tr_action_group tr_actions_command = {N_("Command Line"), actions,
                                            .count = TR_COUNT(actions)};
