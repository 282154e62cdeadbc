#include "app/shell/window.h"

#include "analysis/reading.h"
#include "app/base/wording.h"
#include "app/plots/strip_pane.h"
#include "app/plots/table_pane.h"
#include "app/plots/trend_pane.h"
#include "app/shell/pane.h"
#include "app/shell/shell.h"
#include "app/sidebar/sidebar.h"

#define TOAST_SECONDS 2

G_DEFINE_TYPE(TrWindow, tr_window, ADW_TYPE_APPLICATION_WINDOW)

/* The template's containers that parts go into. */
static const char *const slots[] = {"open", "tools",  "devices",  "export",    "measure",
                                    "menu", "above",  "overlay",  "workspace", "stage",
                                    "pane", "frames", "watching", "camera"};

gpointer tr_window_slot(TrWindow *window, const char *name)
{
    return gtk_widget_get_template_child(GTK_WIDGET(window), tr_window_get_type(), name);
}

const char *tr_window_local_path(TrWindow *window, GFile *file)
{
    const char *path = g_file_peek_path(file);
    if (!path) {
        g_autofree char *name = g_file_get_parse_name(file);
        tr_messages_report(window->session->messages, TR_TOPIC_OTHER,
                           _("%s is not a file on this computer"), name);
    }
    return path;
}

static void show_toast(TrWindow *window, const char *text)
{
    if (!window->toasts)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *markup = g_markup_escape_text(valid, -1);
    AdwToast *previous = g_object_get_data(G_OBJECT(window->toasts), "tr-toast");
    if (previous)
        adw_toast_dismiss(previous);
    AdwToast *toast = adw_toast_new(markup);
    adw_toast_set_timeout(toast, TOAST_SECONDS);
    g_object_set_data_full(G_OBJECT(window->toasts), "tr-toast", g_object_ref(toast),
                           g_object_unref);
    adw_toast_overlay_add_toast(window->toasts, toast);
}

static bool fits(const tr_argument *frame, const tr_image *image)
{
    return !frame || tr_rect_equal(tr_image_bounds(frame->content), tr_image_bounds(image));
}

static char *describe(const tr_decoded *frame, const tr_arguments *shared)
{
    const tr_image_info *info = &frame->image->info;
    const bool corrected = tr_is_corrected(shared) &&
                           fits(tr_argument_for(shared, &tr_parameter_dark), frame->image) &&
                           fits(tr_argument_for(shared, &tr_parameter_flat), frame->image);
    const tr_words depth =
        tr_say(info->whole_numbers ? _("%u-bit") : _("%u-bit float"), info->bits);
    const tr_words frames = tr_say(_(" · %u frames"), frame->frame_count);
    return g_strdup_printf("%u × %u · %s%s%s", info->width, info->height, depth.text,
                           frame->frame_count > 1 ? frames.text : "",
                           corrected ? _(" · corrected") : "");
}

static void show_title(gpointer data)
{
    TrWindow *self = data;
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    g_autofree char *analysis = NULL;
    gboolean unsaved;
    g_object_get(self->session->document, "name", &analysis, "unsaved", &unsaved, NULL);
    g_autofree char *subtitle =
        frame->image ? describe(frame, tr_document_get_shared(self->session->document)) : NULL;
    g_autofree char *names =
        g_strconcat(unsaved ? "• " : "", analysis ? analysis : "",
                    analysis && frame->image ? " · " : "", frame->image ? frame->name : "", NULL);
    g_autofree char *title = g_strconcat(names, names[0] ? " – " : "", "Transect", NULL);
    adw_window_title_set_title(self->title, names[0] ? names : title);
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
    if (tr_frame_get(self->session->frame)->image) {
        gtk_stack_set_visible_child_name(self->pages, "workspace");
        gtk_widget_child_focus(tr_window_slot(self, "stage"), GTK_DIR_TAB_FORWARD);
    } else if (!tr_loader_busy_with(self->session->loader) && !adw_bin_get_child(self->welcome)) {
        adw_bin_set_child(self->welcome, tr_welcome_new());
    }
}

static void show_sidebar(gpointer data)
{
    const TrWindow *self = data;
    gtk_widget_set_visible(self->sidebar, tr_model_get_flag(self->session->view, "sidebar"));
}

static void add_parts(TrWindow *self)
{
    adw_bin_set_child(tr_window_slot(self, "tools"), tr_tool_bar_new(self->session));
    adw_bin_set_child(tr_window_slot(self, "devices"), tr_device_switch_new(self->session));
    adw_bin_set_child(tr_window_slot(self, "above"), tr_problem_bar_new(self->session));
    adw_bin_set_child(tr_window_slot(self, "stage"), tr_stage_new(self->session));
    adw_bin_set_child(ADW_BIN(self->sidebar), tr_sidebar_new(self->session));
    gtk_box_append(tr_window_slot(self, "workspace"), tr_status_bar_new(self->session));
    gtk_overlay_add_overlay(tr_window_slot(self, "overlay"), tr_loading_bar_new(self->session));
    gtk_overlay_add_overlay(tr_window_slot(self, "overlay"), tr_export_bar_new(self->session));
    tr_pane_add(tr_window_slot(self, "pane"), _("Regions"), tr_region_page_new(self->session));
    tr_pane_add(tr_window_slot(self, "pane"), _("Over time"), tr_trend_pane_new(self->session));
    tr_pane_add(tr_window_slot(self, "pane"), _("Table"), tr_table_pane_new(self->session));
    gtk_box_append(tr_window_slot(self, "frames"), tr_frame_bar_new(self->session));
    adw_bin_set_child(tr_window_slot(self, "watching"), tr_watch_bar_new(self->session));
    adw_bin_set_child(tr_window_slot(self, "camera"), tr_camera_bar_new(self->session));
    tr_pane_add(tr_window_slot(self, "pane"), _("Live"), tr_strip_pane_new(self->session));
}

TrWindow *tr_window_new(GtkApplication *application, TrSession *session)
{
    TrWindow *self = g_object_new(tr_window_get_type(), "application", application, NULL);
    self->session = g_object_ref(session);
    add_parts(self);
    g_signal_connect_object(session->messages, "toast", G_CALLBACK(show_toast), self,
                            G_CONNECT_SWAPPED);
    tr_watch(session->frame, "changed", self, show_title, self);
    tr_watch(session->document, "changed", self, show_title, self);
    tr_watch(session->loader, "changed", self, show_page, self);
    tr_on(session->frame, "changed", self, show_page, self);
    tr_watch(self->session->view, "changed::sidebar", self, show_sidebar, self);
    return self;
}

static void realize(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tr_window_parent_class)->realize(widget);
    g_signal_connect_object(gtk_widget_get_frame_clock(widget), "before-paint",
                            G_CALLBACK(tr_measurements_catch_up),
                            TR_WINDOW(widget)->session->measurements, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object)
{
    TrWindow *self = TR_WINDOW(object);
    self->toasts = NULL;
    G_OBJECT_CLASS(tr_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TrWindow *self = TR_WINDOW(object);

    g_object_unref(self->session);
    G_OBJECT_CLASS(tr_window_parent_class)->finalize(object);
}

static void tr_window_class_init(TrWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = dispose;
    G_OBJECT_CLASS(klass)->finalize = finalize;
    widget_class->realize = realize;
    g_type_ensure(tr_pane_get_type());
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

static void close_session(const TrWindow *self)
{
    tr_session_close(self->session);
}

static void tr_window_init(TrWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    ignore_keys(self->toasts);
    g_signal_connect(self, "unrealize", G_CALLBACK(close_session), NULL);
}
