/* transect: the window. */
#include "app/actions/actions.h"
#include "app/base/beside.h"
#include "app/canvas/shape_tools.h"
#include "app/dialogs/dialogs.h"
#include "app/dialogs/keeping.h"
#include "app/dialogs/opening.h"
#include "app/launch_options.h"
#include "app/settings.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

/* How long the devices may take to stop, once there is nothing left to write. */
#define STOPPING_S 1

enum {
    EXIT_USAGE = 2
};

typedef struct {
    tr_options options;
    TrSession *session;
    GSettings *settings;
} launch;

static void describe_usage(tr_text *out)
{
    tr_text_append(out, "Usage: transect [OPTIONS] [ANALYSIS] [FILE… | FOLDER | camera:ID]\n\n"
                        "Shows an image with its column and row profiles, measured live.\n"
                        "transect-cli prints the same numbers without a window.\n\nOptions:\n");
    tr_launch_options_help(out);
}

static int print(void (*describe)(tr_text *out))
{
    tr_text text = {0};
    describe(&text);
    const bool printed = !text.out_of_memory && fputs(text.data, stdout) >= 0;
    tr_text_clear(&text);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void activate(GtkApplication *application, launch *self)
{
    if (gtk_application_get_windows(application))
        return;
    gtk_window_set_default_icon_name(TR_APP_ID);
    TrWindow *window = tr_window_new(application, self->session);
    tr_actions_install(window);
    g_signal_connect_object(self->session->loader, "unrecognised", G_CALLBACK(tr_raw_dialog_show),
                            window, G_CONNECT_SWAPPED);
    tr_settings_attach(self->settings, window);
    tr_choose_tool_for_shape(window->session);
    tr_window_accept_drops(window);
    gtk_window_present(GTK_WINDOW(window));
    tr_window_guard_work(window);
}

static int show_window(launch *self)
{
    /* Wayland knows a window by this name, and finds its desktop file by it. */
    g_set_prgname(TR_APP_ID);
    g_set_application_name("Transect");
    /* It is set already, and other threads are now reading it. */
    gtk_disable_setlocale();
    if (!gtk_init_check()) {
        fputs("transect: cannot open a display; transect-cli works without one\n", stderr);
        return EXIT_FAILURE;
    }
    g_autoptr(AdwApplication) application =
        adw_application_new(TR_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "activate", G_CALLBACK(activate), self);
    const int status = g_application_run(G_APPLICATION(application), 0, NULL);
    /* The window goes at once, even if the worker is in the middle of a kernel build. */
    gdk_display_flush(gdk_display_get_default());
    return status;
}

static volatile sig_atomic_t exit_status;

static void leave_now(G_GNUC_UNUSED int number)
{
    _exit(exit_status);
}

/* The application has waited for every write, the settings included. Some drivers abort if their
 * exit handlers run while they are at work, and a call into a stalled one never returns. So work
 * that does not stop in time is left behind, and those handlers are not run. */
static void end_session(TrSession *session, int status)
{
    exit_status = status;
    signal(SIGALRM, leave_now);
    alarm(STOPPING_S);
    tr_session_close(session);
    tr_measurements_stop(session->measurements);
    tr_device_choice_wait(session->devices);
    g_object_unref(session);
    alarm(0);
}

/* The device and the file get going first, since each can take longer than GTK does. */
static int run(launch *self)
{
    g_autoptr(GSettings) settings = self->settings = tr_settings_new();
    const char *asked = tr_string(&self->options.arguments, &tr_parameter_device);
    g_autofree char *recalled = asked ? NULL : tr_settings_recall_device(settings);
    self->session = tr_session_new(asked ? asked : recalled, recalled != NULL);
    tr_launch_options_apply(&self->options, self->session);
    const int status = show_window(self);
    end_session(self->session, status);
    return status;
}

static void use_translations(void)
{
    g_autofree char *beside = tr_beside_program("po");
    if (!beside)
        beside = tr_beside_program("../share/locale");
    setlocale(LC_ALL, "");
    bindtextdomain("transect", beside ? beside : TR_LOCALE_DIR);
    bind_textdomain_codeset("transect", "UTF-8");
    textdomain("transect");
}

int main(int argc, char **argv)
{
    tr_prepare_process();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    use_translations();

    launch self = {0};
    tr_error error;
    int status = EXIT_USAGE;
    if (!tr_launch_options_parse(argc, argv, &self.options, &error))
        fprintf(stderr, "transect: %s\nTry 'transect --help'.\n", error.message);
    else if (tr_given(&self.options.arguments, &tr_parameter_help))
        status = print(describe_usage);
    else if (tr_given(&self.options.arguments, &tr_parameter_keys))
        status = print(tr_describe_actions);
    else if (tr_given(&self.options.arguments, &tr_parameter_version))
        status = puts("transect " TR_VERSION) >= 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    else
        status = run(&self);
    tr_arguments_clear(&self.options.arguments);
    return status;
}
