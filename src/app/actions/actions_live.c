/* Cameras, and the chart and the log of frames as they come. */
#include "app/actions/actions.h"
#include "app/base/beside.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/opening.h"
#include "app/dialogs/save.h"

static void free_table(gpointer table)
{
    tr_table_clear(table);
    g_free(table);
}

static void search_in_thread(GTask *task, G_GNUC_UNUSED gpointer dialog, gpointer cameras,
                             G_GNUC_UNUSED GCancellable *cancellable)
{
    tr_error error;
    g_task_return_pointer(task, tr_list_cameras(cameras, &error) ? NULL : g_strdup(error.message),
                          g_free);
}

/* Each line is a camera's id and then its model. */
static void offer(GObject *builder, GAsyncResult *result, gpointer data)
{
    const tr_table *cameras = data;
    g_autofree char *problem = g_task_propagate_pointer(G_TASK(result), NULL);
    AdwMessageDialog *dialog = (gpointer)gtk_builder_get_object(GTK_BUILDER(builder), "dialog");
    GtkStringList *list = (gpointer)gtk_builder_get_object(GTK_BUILDER(builder), "cameras");
    guint found = 0;
    for (size_t row = 0; !cameras->out_of_memory && row < tr_table_row_count(cameras); row++) {
        const tr_cell id = tr_table_cell(cameras, row, 0), model = tr_table_cell(cameras, row, 2);
        g_autofree char *line = g_strjoin("\t", id.text, model.text, NULL);
        g_autofree char *valid = g_utf8_make_valid(line, -1);
        if (g_strcmp0(id.text, TR_SIMULATED_CAMERA) != 0)
            gtk_string_list_splice(list, found++, 0, (const char *[]){valid, NULL});
    }
    g_object_set(adw_message_dialog_get_extra_child(dialog), "selected", 0, "sensitive", TRUE,
                 NULL);
    adw_message_dialog_set_response_enabled(dialog, "open", TRUE);
    adw_message_dialog_format_body(
        dialog, ngettext("%u camera was found.%s%s", "%u cameras were found.%s%s", found), found,
        problem ? "\n" : "", problem ? problem : "");
}

static void open_chosen(TrWindow *window, G_GNUC_UNUSED const char *response,
                        AdwMessageDialog *dialog)
{
    const char *line = gtk_string_object_get_string(
        gtk_drop_down_get_selected_item(GTK_DROP_DOWN(adw_message_dialog_get_extra_child(dialog))));
    g_autofree char *path =
        g_strdup_printf(TR_CAMERA_PREFIX "%.*s", (int)strcspn(line, "\t"), line);
    tr_window_open(window, path);
}

static void choose_camera(TrWindow *window)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(TR_RESOURCES "/camera-dialog.ui");
    GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));
    g_signal_connect_swapped(dialog, "response::open", G_CALLBACK(open_chosen), window);
    gtk_window_set_transient_for(dialog, GTK_WINDOW(window));
    gtk_window_present(dialog);
    tr_table *cameras = g_new0(tr_table, 1);
    g_autoptr(GTask) task = g_task_new(builder, NULL, offer, cameras);
    g_task_set_task_data(task, cameras, free_table);
    g_task_run_in_thread(task, search_in_thread);
}

static bool has_camera(TrWindow *window)
{
    return window->session->capture->has_shown && window->session->capture->camera;
}

static bool is_frozen(TrWindow *window)
{
    return window->session->capture->frozen;
}

static void freeze(TrWindow *window)
{
    tr_capture_freeze(window->session->capture, !is_frozen(window));
}

static bool is_recording(TrWindow *window)
{
    return tr_recording_is_busy(window->session->recording);
}

static bool can_take_dark(TrWindow *window)
{
    return has_camera(window) && !is_frozen(window) && !is_recording(window);
}

static void take_dark(TrWindow *window)
{
    tr_recording_take_dark(window->session->recording);
}

/* Offers a name such as beam-20260301-120000.csv, which no earlier run has taken. */
static void choose_file(TrWindow *window, const char *title, const char *stem, const char *ending,
                        tr_path_chosen *chosen)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *name = g_strjoin("-", stem, time, NULL);
    tr_chooser_run(tr_save_chooser_new(window, title, name, ending), chosen, NULL);
}

static void record_to(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    if (tr_save_begin(window, path, TR_SAVING_OTHER))
        tr_recording_start(window->session->recording, path);
}

static void record(TrWindow *window)
{
    if (is_recording(window))
        tr_recording_stop(window->session->recording);
    else
        choose_file(window, _("Record Frames"), "frames", ".ome.tif", record_to);
}

static bool is_charted(TrWindow *window)
{
    return window->session->monitor->shown;
}

static bool can_chart(TrWindow *window)
{
    return is_charted(window) || has_camera(window) ||
           (tr_watcher_name(window->session->watcher) && tr_window_has_image(window));
}

static void chart(TrWindow *window)
{
    tr_monitor_show(window->session->monitor, !is_charted(window));
}

static void clear_chart(TrWindow *window)
{
    tr_monitor_follow(window->session->monitor, window->session->monitor->measurement);
}

static bool is_logging(TrWindow *window)
{
    return window->session->monitor->log_name != NULL;
}

static void log_to(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    if (tr_save_begin(window, path, TR_SAVING_TO_LOG))
        tr_monitor_log(window->session->monitor, path);
}

static void toggle_log(TrWindow *window)
{
    if (is_logging(window))
        tr_monitor_log(window->session->monitor, NULL);
    else
        choose_file(window, _("Log to a File"), "log", ".csv", log_to);
}

static const tr_action actions[] = {
    {"open-camera", N_("Open a Camera…"), "<Control><Alt>k", TR_MENU_OPEN,
     .activate = choose_camera},
    {"freeze", N_("Freeze the Camera"), "<Shift>space", .activate = freeze,
     .is_enabled = has_camera, .is_on = is_frozen},
    {"take-dark", N_("Take a Dark Frame"), "<Alt>d", .activate = take_dark,
     .is_enabled = can_take_dark},
    {"record", N_("Record Frames"), "<Control><Shift>r", .activate = record,
     .is_enabled = has_camera, .is_on = is_recording},
    {"strip-chart", N_("Chart Live Measurements"), "<Alt>c", .activate = chart,
     .is_enabled = can_chart, .is_on = is_charted},
    {"clear-strip-chart", N_("Clear the Chart"), .activate = clear_chart, .is_enabled = is_charted},
    {"log", N_("Log Live Measurements"), "<Alt>l", .activate = toggle_log, .is_enabled = can_chart,
     .is_on = is_logging},
};

const tr_action_group tr_actions_live = {N_("Cameras and Logs"), actions,
                                         .count = TR_COUNT(actions)};
