/* The timing lab. Its page and state are made when it is first shown. */
#include "app/actions/actions.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/save.h"
#include "app/lab/lab_page.h"
#include "app/widgets/widgets.h"
#include "lab/rows.h"

#define PAGE "lab"
#define WINDOW_KEY "tr-lab"

static TrLab *lab_of(TrWindow *window)
{
    return g_object_get_data(G_OBJECT(window), WINDOW_KEY);
}

static bool is_shown(TrWindow *window)
{
    return lab_of(window) && g_strcmp0(gtk_stack_get_visible_child_name(window->pages), PAGE) == 0;
}

static bool can_run(TrWindow *window)
{
    return is_shown(window) && tr_lab_can_start(lab_of(window));
}

static bool can_stop(TrWindow *window)
{
    return lab_of(window) && tr_lab_is_running(lab_of(window));
}

static bool can_export(TrWindow *window)
{
    return lab_of(window) && lab_of(window)->report.count > 0;
}

static void refresh_actions(gpointer window)
{
    for (size_t i = 0; i < tr_actions_lab.count; i++) {
        const tr_action *row = &tr_actions_lab.actions[i];
        GAction *action = g_action_map_lookup_action(window, row->name);
        if (action && row->is_enabled)
            g_simple_action_set_enabled(G_SIMPLE_ACTION(action), row->is_enabled(window));
    }
}

/* The header's controls for the image would seem to act on the lab. */
static void follow_page(TrWindow *window)
{
    static const char *const slots[] = {"tools", "measure", "devices", "export"};
    for (size_t i = 0; i < TR_COUNT(slots); i++)
        g_object_set(tr_window_slot(window, slots[i]), "visible", !is_shown(window), NULL);
    /* A run that nobody sees would only spoil the image's timings. */
    if (!is_shown(window))
        tr_lab_cancel(lab_of(window));
    refresh_actions(window);
}

static void closing(TrWindow *window)
{
    TrLab *lab = lab_of(window);
    g_signal_handlers_disconnect_by_data(window->pages, window);
    g_signal_handlers_disconnect_by_data(lab, window);
    tr_lab_cancel(lab);
}

static void show(TrWindow *window)
{
    if (!lab_of(window)) {
        TrLab *lab = tr_lab_new(window->session);
        g_object_set_data_full(G_OBJECT(window), WINDOW_KEY, lab, g_object_unref);
        gtk_stack_add_named(window->pages, tr_lab_page_new(lab), PAGE);
        g_signal_connect_swapped(lab, "changed", G_CALLBACK(refresh_actions), window);
        g_signal_connect_swapped(window->pages, "notify::visible-child", G_CALLBACK(follow_page),
                                 window);
        g_signal_connect(window, "unrealize", G_CALLBACK(closing), NULL);
    }
    gtk_stack_set_visible_child_name(window->pages, PAGE);
    gtk_window_set_focus(GTK_WINDOW(window), NULL);
}

static void leave(TrWindow *window)
{
    if (tr_window_has_image(window))
        gtk_stack_set_visible_child_name(window->pages, "workspace");
    else
        gtk_stack_set_visible_child(window->pages, GTK_WIDGET(window->welcome));
}

static void toggle(TrWindow *window)
{
    (is_shown(window) ? leave : show)(window);
}

static void run(TrWindow *window)
{
    tr_lab_start(lab_of(window));
}

static void stop(TrWindow *window)
{
    tr_lab_cancel(lab_of(window));
}

static bool write_points(TrWindow *window, const char *path, tr_text *out, tr_error *error)
{
    const TrLab *lab = lab_of(window);
    tr_exporter exporter = {.out = out, .style = tr_save_style(window, path)};
    bool written = true;
    for (size_t i = 0; written && i < lab->report.count; i++)
        written =
            tr_lab_export_point(&exporter, lab->report.experiment, &lab->report.points[i], error);
    if (lab->complete)
        tr_lab_export_verdict(&exporter, lab->verdict);
    tr_exporter_finish(&exporter);
    return written && tr_text_ok(out, error);
}

static void save_points(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    tr_text bytes = {0};
    tr_error error;
    if (tr_save_begin(window, path, TR_SAVING_TABLE))
        tr_save_finish(window, path, &bytes,
                       write_points(window, path, &bytes, &error) ? NULL : &error);
}

static void export_points(TrWindow *window)
{
    tr_chooser_run(tr_save_chooser_new(window, _("Export Lab Timings"), NULL, "-lab.csv"),
                   save_points, NULL);
}

static const tr_action actions[] = {
    {"lab", N_("Timing Lab"), "<Control>l", TR_MENU_MAIN, .activate = toggle},
    {"leave-lab", N_("Leave the Lab"), .activate = leave, .is_enabled = is_shown},
    {"run-lab", N_("Run the Experiment"), "<Control>Return", .activate = run,
     .is_enabled = can_run},
    {"stop-lab", N_("Stop the Experiment"), "<Control>period", .activate = stop,
     .is_enabled = can_stop},
    {"export-lab", N_("Export Lab Timings…"), "<Control><Shift>l", .activate = export_points,
     .is_enabled = can_export},
};

const tr_action_group tr_actions_lab = {N_("Timing Lab"), actions, .count = TR_COUNT(actions)};
