/* Opening files and samples, and keeping the analysis. */
#include "app/actions/actions.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/keeping.h"
#include "app/dialogs/opening.h"
#include "app/models/opening.h"

#include "base/atomic_file.h"

static void open_chosen(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    tr_window_open(window, path);
}

static void choose_file(TrWindow *window)
{
    tr_chooser_run(tr_image_chooser_new(window, _("Open Image")), open_chosen, NULL);
}

static void choose_folder(TrWindow *window)
{
    tr_chooser_run(tr_chooser_new(window, _("Open Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER),
                   open_chosen, NULL);
}

static void choose_analysis(TrWindow *window)
{
    tr_chooser_run(
        tr_analysis_chooser_new(window, _("Open Analysis"), GTK_FILE_CHOOSER_ACTION_OPEN),
        open_chosen, NULL);
}

static void start_afresh(TrWindow *window, G_GNUC_UNUSED const char *const *paths)
{
    tr_session_start_afresh(window->session);
}

static void new_analysis(TrWindow *window)
{
    tr_after_keeping(window, start_afresh, NULL);
}

static void watch_chosen(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    const tr_load_options options = tr_session_next_options(window->session);
    tr_watcher_start(window->session->watcher, path, &options);
}

static void choose_folder_to_watch(TrWindow *window)
{
    tr_chooser_run(tr_chooser_new(window, _("Watch Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER),
                   watch_chosen, NULL);
}

static bool is_watching(TrWindow *window)
{
    return tr_watcher_name(window->session->watcher) != NULL;
}

static bool can_watch(TrWindow *window)
{
    return is_watching(window) || tr_frame_get(window->session->frame)->stamp.changed_ns;
}

static void watch(TrWindow *window)
{
    if (is_watching(window))
        tr_watcher_stop(window->session->watcher);
    else
        tr_watcher_start_on_frame(window->session->watcher);
}

static void open_recent(TrWindow *window, const char *uri)
{
    g_autoptr(GFile) file = g_file_new_for_uri(uri);
    tr_window_open_files(window, &(GSList){file, NULL});
}

/* Returns the copy's path, which the caller frees. */
static char *copy_sample(const char *name, const char *folder, tr_error *error)
{
    g_autofree char *resource = g_strconcat(TR_RESOURCES "/samples/", name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return tr_write_file(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error)
               ? g_steal_pointer(&path)
               : NULL;
}

/* Through a real file, so that transect-cli can be given the same one. */
static void open_sample(TrWindow *window, const char *name)
{
    tr_error error;
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "transect", "samples", NULL);
    g_mkdir_with_parents(cache, 0700);
    g_autofree char *path = copy_sample(name, cache, &error);
    g_autofree char *spare = path ? NULL : g_dir_make_tmp("transect-XXXXXX", NULL);
    if (spare)
        path = copy_sample(name, spare, &error);
    if (path)
        tr_window_open(window, path);
    else
        tr_messages_report(window->session->messages, TR_TOPIC_OTHER,
                           _("Could not copy %s to %s: %s"), name, cache, error.message);
}

static bool is_loading(TrWindow *window)
{
    return tr_loader_busy_with(window->session->loader) != NULL;
}

static void cancel(TrWindow *window)
{
    tr_loader_cancel(window->session->loader);
}

static const tr_action actions[] = {
    {"open", N_("Open Image…"), "<Control>o", .activate = choose_file},
    {"open-folder", N_("Open Folder…"), "<Control><Shift>o", TR_MENU_OPEN,
     .activate = choose_folder},
    {"paste", N_("Paste Image"), "<Control>v", TR_MENU_OPEN, .activate = tr_window_paste},
    {"watch", N_("Watch for New Images"), "w", TR_MENU_OPEN, .activate = watch,
     .is_enabled = can_watch, .is_on = is_watching},
    {"watch-folder", N_("Watch a Folder…"), NULL, TR_MENU_OPEN, .activate = choose_folder_to_watch},
    {"open-recent", N_("Open a Recent File, by Its URI"), .choose = open_recent},
    {"cancel-open", N_("Cancel Opening"), "Escape", .activate = cancel, .is_enabled = is_loading},
    {"open-beam", N_("Sample: Laser Beam"), "<Alt>1", TR_MENU_OPEN, .choose = open_sample,
     .subject = "beam.png"},
    {"open-sensor", N_("Sample: Sensor Frame"), "<Alt>2", TR_MENU_OPEN, .choose = open_sample,
     .subject = "sensor.png"},
    {"open-normal-map", N_("Sample: Normal Map"), "<Alt>3", TR_MENU_OPEN, .choose = open_sample,
     .subject = "normal-map.png"},
    {"open-stack", N_("Sample: Stack of Cells"), "<Alt>4", TR_MENU_OPEN, .choose = open_sample,
     .subject = "cells.tif"},
    {"open-office", N_("Sample: Office"), "<Alt>5", TR_MENU_OPEN, .choose = open_sample,
     .subject = "office.hdr"},
};

const tr_action_group tr_actions_open = {N_("Open"), actions, .count = TR_COUNT(actions)};

static const tr_action keeping[] = {
    {"new-analysis", N_("New Analysis"), "<Control>n", TR_MENU_MAIN, .activate = new_analysis},
    {"open-analysis", N_("Open Analysis…"), "<Control><Alt>o", TR_MENU_OPEN,
     .activate = choose_analysis},
    {"save", N_("Save Analysis"), "<Control>s", TR_MENU_MAIN, .activate = tr_window_save},
    {"save-as", N_("Save Analysis As…"), "<Control><Alt>s", TR_MENU_MAIN,
     .activate = tr_window_save_as},
};

const tr_action_group tr_actions_keeping = {N_("Analysis"), keeping, .count = TR_COUNT(keeping)};
