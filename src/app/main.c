/* transect: the window. */
#include "app/beside.h"
#include "app/canvas/shape_tools.h"
#include "app/settings.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>

enum {
    EXIT_USAGE = 2
};

typedef struct {
    tr_options options;
    TrSession *session;
    TrLoader *loader;
    GSettings *settings;
} launch;

static int print_help(void)
{
    tr_text text = {0};
    tr_text_append(&text, "Usage: transect [OPTIONS] [FILE… | FOLDER]\n\n"
                          "Shows an image with its column and row profiles, measured live.\n"
                          "transect-cli prints the same numbers without a window.\n\nOptions:\n");
    tr_options_help(TR_OPTIONS_WINDOW, &text);
    const bool printed = !text.out_of_memory && fputs(text.data, stdout) >= 0;
    tr_text_clear(&text);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool parse(int argc, char **argv, tr_options *options, tr_error *error)
{
    if (!tr_options_parse(argc - 1, argv + 1, TR_OPTIONS_WINDOW, options, error))
        return false;
    return !options->all_frames ||
           tr_fail(error, TR_ERROR_USAGE, "the window shows one frame: --frame takes its number");
}

static void activate(GtkApplication *application, launch *self)
{
    if (gtk_application_get_windows(application))
        return;
    gtk_window_set_default_icon_name(TR_APP_ID);
    TrWindow *window = tr_window_new(application, self->session, self->loader, &self->options);
    tr_settings_attach(self->settings, window);
    tr_view_match_tool(window->view);
    gtk_window_present(GTK_WINDOW(window));
}

static int show_window(launch *self)
{
    g_set_prgname("transect");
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

static void open_operands(TrLoader *loader, const tr_options *options)
{
    g_autofree const char **paths = g_new0(const char *, options->operand_count + 1);
    for (uint32_t i = 0; i < options->operand_count; i++)
        paths[i] = options->operands[i];
    if (paths[0] && !options->watch)
        tr_loader_open(loader, paths, &options->load, options->frame);
}

/* The device and the file get going first, since each can take longer than GTK does. */
static int run(launch *self)
{
    g_autoptr(GSettings) settings = self->settings = tr_settings_new();
    const bool recalled = tr_settings_recall_device(settings, &self->options.request);
    tr_error error;
    g_autoptr(TrSession) session = self->session = tr_session_new(&self->options.request, &error);
    if (!session) {
        fprintf(stderr, "transect: %s\n", error.message);
        return EXIT_FAILURE;
    }
    session->device_recalled = recalled;
    g_autoptr(TrLoader) loader = self->loader = tr_loader_new(session);
    open_operands(loader, &self->options);
    const int status = show_window(self);
    tr_session_stop(session);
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
    tr_engine_prepare_process();
    signal(SIGPIPE, SIG_IGN);
    use_translations();

    launch self = {0};
    tr_error error;
    if (!parse(argc, argv, &self.options, &error)) {
        fprintf(stderr, "transect: %s\nTry 'transect --help'.\n", error.message);
        return EXIT_USAGE;
    }
    if (self.options.help)
        return print_help();
    if (self.options.version)
        return puts("transect " TR_VERSION) >= 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    return run(&self);
}
