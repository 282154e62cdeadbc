#include "app/dialogs/keeping.h"

#include "analysis/files.h"
#include "analysis/saved.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/save.h"
#include "app/models/opening.h"
#include "app/models/recovery.h"
#include "base/atomic_file.h"

#define KEY "tr-keeping"

typedef struct {
    TrWindow *window;
    tr_recovery *recovery;
    bool asking, closing;
    tr_going_on *then; /* what waits for the work to be saved or let go, or NULL */
    GStrv paths;
} keeping;

static keeping *keeping_of(TrWindow *window)
{
    return g_object_get_data(G_OBJECT(window), KEY);
}

static void go_on(keeping *self)
{
    tr_going_on *then = self->then;
    g_auto(GStrv) paths = g_steal_pointer(&self->paths);
    self->then = NULL;
    if (then)
        then(self->window, (const char *const *)paths);
}

/* The open analysis may be replaced even if it has since been edited into something unreadable. */
static bool may_replace(const TrWindow *window, const char *path, tr_error *error)
{
    const char *role = tr_save_role_of(window, path);
    if (!role && !tr_analysis_may_replace(path) &&
        g_strcmp0(path, tr_document_get_path(window->session->document)) != 0)
        role = _("it is not a saved analysis; choose another name, or delete it first");
    return !role || tr_fail(error, TR_ERROR_IO, "%s", role);
}

static void save_to(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    TrSession *session = window->session;
    g_autofree char *name = tr_display_name(path);
    tr_text text = {0};
    tr_error error;
    const bool saved = may_replace(window, path, &error) &&
                       tr_session_print(session, path, &text, &error) &&
                       tr_write_file(path, text.data, text.length, &error);
    tr_text_clear(&text);
    tr_messages_withdraw(session->messages, TR_TOPIC_KEEPING);
    if (!saved) {
        tr_messages_report(session->messages, TR_TOPIC_KEEPING, _("Could not save %s: %s"), name,
                           error.message);
        return;
    }
    tr_document_mark_saved(session->document, path);
    tr_messages_toast(session->messages, _("Saved %s"), name);
    go_on(keeping_of(window));
}

static void choose_and_save(TrWindow *window)
{
    const char *saved = tr_document_get_path(window->session->document);
    const char *image = tr_frame_get(window->session->frame)->name;
    g_autofree char *stem =
        saved ? tr_display_name(saved) : g_strdup(image ? image : _("analysis"));
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    g_autofree char *name = g_strconcat(stem, "." TR_ANALYSIS_SUFFIX, NULL);
    GtkFileChooser *chooser =
        tr_analysis_chooser_new(window, _("Save Analysis"), GTK_FILE_CHOOSER_ACTION_SAVE);
    gtk_file_chooser_set_current_name(chooser, name);
    tr_chooser_run(chooser, save_to, NULL);
}

static void save(TrWindow *window)
{
    const char *path = tr_document_get_path(window->session->document);
    const bool changed = tr_document_file_has_changed(window->session->document);
    if (changed)
        tr_messages_report(window->session->messages, TR_TOPIC_KEEPING, "%s",
                           _("The analysis's file has been changed elsewhere. Replace it, or "
                             "choose another name."));
    if (path && !changed)
        save_to(window, path, NULL);
    else
        choose_and_save(window);
}

void tr_window_save(TrWindow *window)
{
    keeping_of(window)->then = NULL;
    save(window);
}

void tr_window_save_as(TrWindow *window)
{
    keeping_of(window)->then = NULL;
    choose_and_save(window);
}

/* The dialogs are in ui/keeping.ui. */
static GtkWindow *dialog_new(const char *id, const char *body)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new();
    gtk_builder_add_objects_from_resource(builder, TR_RESOURCES "/keeping.ui",
                                          (const char *[]){id, NULL}, NULL);
    GObject *dialog = gtk_builder_get_object(builder, id);
    g_autofree char *valid = g_utf8_make_valid(body, -1);
    g_object_set(dialog, "body", valid, NULL);
    return GTK_WINDOW(dialog);
}

static void ask(keeping *self, const char *id, const char *body, GCallback answered)
{
    GtkWindow *dialog = dialog_new(id, body);
    gtk_window_set_transient_for(dialog, GTK_WINDOW(self->window));
    g_signal_connect_swapped(dialog, "response", answered, self);
    self->asking = true;
    gtk_window_present(dialog);
}

static void decided(keeping *self, const char *response)
{
    self->asking = false;
    if (g_str_equal(response, "save"))
        save(self->window);
    else if (g_str_equal(response, "discard"))
        go_on(self);
}

void tr_after_keeping(TrWindow *window, tr_going_on *then, const char *const *paths)
{
    keeping *self = keeping_of(window);
    g_autofree char *name = NULL;
    gboolean unsaved;
    g_object_get(window->session->document, "name", &name, "unsaved", &unsaved, NULL);
    if (self->asking && unsaved)
        return;
    self->then = then;
    g_strfreev(self->paths);
    self->paths = g_strdupv((GStrv)paths);
    g_autofree char *body =
        name ? g_strdup_printf(_("The changes to %s will be lost unless you save them."), name)
             : g_strdup(_("Its regions and settings will be lost unless you save them."));
    if (unsaved)
        ask(self, "unsaved", body, G_CALLBACK(decided));
    else
        go_on(self);
}

static gboolean close_now(gpointer window)
{
    gtk_window_close(window);
    return G_SOURCE_REMOVE;
}

/* The dialog that has just answered must go first, since it still refers to the window. */
static void close_anyway(TrWindow *window, G_GNUC_UNUSED const char *const *paths)
{
    keeping_of(window)->closing = true;
    g_idle_add_full(G_PRIORITY_DEFAULT, close_now, g_object_ref(window), g_object_unref);
}

/* A write outlasts the window, and must not then fail unseen. */
static void show_late_problem(G_GNUC_UNUSED TrMessages *messages, const char *text)
{
    GtkWindow *dialog = dialog_new("late-problem", text);
    gtk_window_set_application(dialog, GTK_APPLICATION(g_application_get_default()));
    gtk_window_present(dialog);
}

static gboolean asked_to_close(keeping *self)
{
    if (self->closing || !tr_model_get_flag(self->window->session->document, "unsaved")) {
        tr_recovery_stop(self->recovery);
        g_signal_connect(self->window->session->messages, "export-problem",
                         G_CALLBACK(show_late_problem), NULL);
        return GDK_EVENT_PROPAGATE;
    }
    tr_after_keeping(self->window, close_anyway, NULL);
    return GDK_EVENT_STOP;
}

static void offer_recovery(keeping *self);

static void recovery_decided(keeping *self, const char *response)
{
    self->asking = false;
    if (g_str_equal(response, "restore")) {
        tr_recovery_restore(self->recovery);
    } else if (g_str_equal(response, "discard")) {
        tr_recovery_discard(self->recovery);
        offer_recovery(self);
    } else {
        tr_recovery_leave(self->recovery);
    }
}

static void offer_recovery(keeping *self)
{
    g_autofree char *what = tr_recovery_claim(self->recovery);
    g_autofree char *body =
        what ? g_strdup_printf(_("Transect ended before your work was saved: %s."), what) : NULL;
    if (what)
        ask(self, "recovery", body, G_CALLBACK(recovery_decided));
}

static void free_keeping(gpointer data)
{
    g_strfreev(((keeping *)data)->paths);
    g_free(data);
}

void tr_window_guard_work(TrWindow *window)
{
    keeping *self = g_new(keeping, 1);
    *self = (keeping){window, .recovery = tr_recovery_start(window->session)};
    g_object_set_data_full(G_OBJECT(window), KEY, self, free_keeping);
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(asked_to_close), self);
    offer_recovery(self);
}
