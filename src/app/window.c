#include "app/window.h"

#include "app/actions/actions.h"
#include "app/chrome/chrome.h"
#include "app/frames/frames.h"
#include "app/panels/panel.h"
#include "app/wording.h"

#define TOAST_SECONDS 2

G_DEFINE_TYPE(TrWindow, tr_window, ADW_TYPE_APPLICATION_WINDOW)

/* The template's containers that parts go into. */
static const char *const slots[] = {"open",   "tools",  "devices", "export",    "measure",
                                    "menu",   "above",  "overlay", "workspace", "stage",
                                    "panels", "frames", "watching"};

gpointer tr_window_slot(TrWindow *window, const char *name)
{
    return gtk_widget_get_template_child(GTK_WIDGET(window), tr_window_get_type(), name);
}

void tr_window_open(TrWindow *window, const char *path)
{
    tr_loader_open(window->loader, (const char *[]){path, NULL},
                   &(tr_load_options){.as_stored = window->as_stored}, 0);
}

const char *tr_window_local_path(TrWindow *window, GFile *file)
{
    const char *path = g_file_peek_path(file);
    if (!path) {
        g_autofree char *name = g_file_get_parse_name(file);
        tr_session_report(window->session, _("%s is not a file on this computer"), name);
    }
    return path;
}

void tr_window_toast(TrWindow *window, const char *format, ...)
{
    if (!window->toasts)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    AdwToast *previous = g_object_get_data(G_OBJECT(window->toasts), "tr-toast");
    if (previous)
        adw_toast_dismiss(previous);
    AdwToast *toast = adw_toast_new(markup);
    adw_toast_set_timeout(toast, TOAST_SECONDS);
    g_object_set_data_full(G_OBJECT(window->toasts), "tr-toast", g_object_ref(toast),
                           g_object_unref);
    adw_toast_overlay_add_toast(window->toasts, toast);
}

static bool fits(const tr_reference_frame *frame, const tr_image *image)
{
    return !frame->image || tr_rect_equal(tr_image_bounds(frame->image), tr_image_bounds(image));
}

static char *describe(const tr_document *document, const tr_correction *correction)
{
    const tr_image_info *info = &document->image->info;
    const bool corrected = correction && fits(&correction->dark, document->image) &&
                           fits(&correction->flat, document->image);
    const tr_words depth =
        tr_say(info->whole_numbers ? _("%u-bit") : _("%u-bit float"), info->bits);
    const tr_words frames = tr_say(_(" · %u frames"), document->frame_count);
    return g_strdup_printf("%u × %u · %s%s%s", info->width, info->height, depth.text,
                           document->frame_count > 1 ? frames.text : "",
                           corrected ? _(" · corrected") : "");
}

static void show_document(gpointer data)
{
    TrWindow *self = data;
    const tr_document *document = &self->session->document;
    if (!document->image)
        return;
    g_autofree char *subtitle = describe(document, self->session->request.correction);
    g_autofree char *title = g_strdup_printf("%s – Transect", document->name);
    adw_window_title_set_title(self->title, document->name);
    adw_window_title_set_subtitle(self->title, subtitle);
    if (g_strcmp0(title, gtk_window_get_title(GTK_WINDOW(self))) != 0)
        gtk_window_set_title(GTK_WINDOW(self), title);
}

/* The welcome page waits for the first load to fail, so that it does not flash by. */
static void show_page(gpointer data)
{
    TrWindow *self = data;
    if (gtk_stack_get_visible_child(self->pages) != GTK_WIDGET(self->welcome))
        return;
    if (self->session->document.image) {
        gtk_stack_set_visible_child_name(self->pages, "workspace");
        gtk_widget_child_focus(tr_window_slot(self, "stage"), GTK_DIR_TAB_FORWARD);
    } else if (!tr_loader_busy_with(self->loader) && !adw_bin_get_child(self->welcome)) {
        adw_bin_set_child(self->welcome, tr_welcome_new());
    }
}

static void show_sidebar(gpointer data)
{
    const TrWindow *self = data;
    gtk_widget_set_visible(self->sidebar, self->view->sidebar);
}

static void set_menu(TrWindow *self, const char *name, tr_menu menu)
{
    g_autoptr(GMenuModel) model = tr_actions_menu(menu);
    g_object_set(tr_window_slot(self, name), "menu-model", model, NULL);
}

static void add_parts(TrWindow *self)
{
    set_menu(self, "open", TR_MENU_OPEN);
    set_menu(self, "export", TR_MENU_EXPORT);
    set_menu(self, "measure", TR_MENU_MEASURE);
    set_menu(self, "menu", TR_MENU_MAIN);
    adw_bin_set_child(tr_window_slot(self, "tools"), tr_tool_bar_new());
    adw_bin_set_child(tr_window_slot(self, "devices"), tr_device_switch_new(self->session));
    adw_bin_set_child(tr_window_slot(self, "above"),
                      tr_problem_bar_new(self->session, self->loader));
    adw_bin_set_child(tr_window_slot(self, "stage"), tr_stage_new(self->view));
    adw_bin_set_child(tr_window_slot(self, "panels"), tr_sidebar_new(self->view));
    gtk_box_append(tr_window_slot(self, "workspace"), tr_status_bar_new(self->view));
    gtk_overlay_add_overlay(tr_window_slot(self, "overlay"), tr_loading_bar_new(self->loader));
}

TrWindow *tr_window_new(GtkApplication *application, TrSession *session, TrLoader *loader,
                        const tr_options *options)
{
    TrWindow *self = g_object_new(tr_window_get_type(), "application", application, NULL);
    self->session = g_object_ref(session);
    self->view = tr_view_new(session);
    self->loader = g_object_ref(loader);
    self->style = options->style;
    self->as_stored = options->load.as_stored;
    tr_actions_install(self);
    add_parts(self);
    tr_frames_attach(self, options);
    tr_window_accept_drops(self, tr_window_slot(self, "overlay"));
    tr_watch(session, "changed::document", self, show_document, self);
    tr_watch(session, "changed::request", self, show_document, self);
    tr_watch(self->loader, "changed", self, show_page, self);
    tr_watch(self->view, "changed::sidebar", self, show_sidebar, self);
    return self;
}

static void realize(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tr_window_parent_class)->realize(widget);
    g_signal_connect_object(gtk_widget_get_frame_clock(widget), "before-paint",
                            G_CALLBACK(tr_session_catch_up), TR_WINDOW(widget)->session,
                            G_CONNECT_SWAPPED);
}

static void dispose(GObject *object)
{
    TrWindow *self = TR_WINDOW(object);
    self->toasts = NULL;
    G_OBJECT_CLASS(tr_window_parent_class)->dispose(object);
    tr_loader_cancel(self->loader);
}

static void finalize(GObject *object)
{
    TrWindow *self = TR_WINDOW(object);
    g_object_unref(self->loader);
    g_object_unref(self->view);
    g_object_unref(self->session);
    G_OBJECT_CLASS(tr_window_parent_class)->finalize(object);
}

static void tr_window_class_init(TrWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = dispose;
    G_OBJECT_CLASS(klass)->finalize = finalize;
    widget_class->realize = realize;
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, TrWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, TrWindow, title);
    gtk_widget_class_bind_template_child(widget_class, TrWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, TrWindow, welcome);
    gtk_widget_class_bind_template_child(widget_class, TrWindow, sidebar);
    for (size_t i = 0; i < TR_COUNT(slots); i++)
        gtk_widget_class_bind_template_child_full(widget_class, slots[i], FALSE, 0);
}

/* A toast goes by itself, and would take the Esc that is meant to cancel or clear something. */
static void ignore_keys(AdwToastOverlay *toasts)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(toasts));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_SHORTCUT_CONTROLLER(controller))
            gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
    }
}

static void tr_window_init(TrWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    ignore_keys(self->toasts);
}
