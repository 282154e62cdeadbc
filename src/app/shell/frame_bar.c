#include "app/base/wording.h"
#include "app/shell/shell.h"

static const uint32_t rates[] = {1, 2, 5, 10, 25, 60};
#define USUAL_RATE 3

typedef struct {
    GtkWidget *scale;
    GtkWidget *label;
} slider;

typedef struct {
    TrSession *session;
    GtkWidget *root;
    GtkWidget *play;
    slider files;
    slider frames;
    bool updating;
} frame_bar;

static void show_slider(const slider *row, uint32_t wanted, uint32_t shown, uint32_t count,
                        const char *title)
{
    gtk_widget_set_visible(row->scale, count > 1);
    gtk_widget_set_visible(row->label, count > 1);
    if (count < 2)
        return;
    gtk_range_set_range(GTK_RANGE(row->scale), 0, count - 1);
    gtk_range_set_increments(GTK_RANGE(row->scale), 1, MAX(count / 10, 1));
    gtk_range_set_value(GTK_RANGE(row->scale), wanted);
    /* As wide as it will ever be, so that the slider stays still. */
    const tr_words widest = tr_say(_("%s %u of 0–%u"), title, count - 1, count - 1);
    gtk_label_set_width_chars(GTK_LABEL(row->label), (int)g_utf8_strlen(widest.text, -1));
    tr_label_printf(row->label, _("%s %u of 0–%u"), title, shown, count - 1);
}

static void update(gpointer data)
{
    frame_bar *self = data;
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    gtk_widget_set_visible(self->root, tr_decoded_is_one_of_many(frame));
    if (!tr_decoded_is_one_of_many(frame))
        return;
    const tr_place wanted = tr_loader_place(self->session->loader);
    self->updating = true;
    show_slider(&self->files, wanted.file, frame->file, frame->sequence->count, _("File"));
    show_slider(&self->frames, wanted.frame, frame->frame, frame->frame_count, _("Frame"));
    self->updating = false;
}

static void show_playing(gpointer data)
{
    const frame_bar *self = data;
    const bool playing = tr_model_get_flag(self->session->player, "playing");
    gtk_button_set_icon_name(GTK_BUTTON(self->play), playing ? "media-playback-pause-symbolic"
                                                             : "media-playback-start-symbolic");
    tr_widget_describe(self->play, playing ? _("Pause") : _("Play"));
}

static void slid(GtkRange *range, const frame_bar *self)
{
    if (self->updating)
        return;
    const uint32_t value = (uint32_t)round(gtk_range_get_value(range));
    const uint32_t file = tr_frame_get(self->session->frame)->file;
    tr_player_stop(self->session->player);
    tr_loader_go_to(self->session->loader, GTK_WIDGET(range) == self->files.scale
                                               ? (tr_place){value, 0}
                                               : (tr_place){file, value});
}

/* A focused slider would take these keys, and move the other way. */
static void keep_page_keys(GtkWidget *scale)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Page_Down, 0),
                         gtk_named_action_new("win.next-frame")));
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Page_Up, 0),
                         gtk_named_action_new("win.previous-frame")));
    gtk_widget_add_controller(scale, keys);
}

static slider add_slider(frame_bar *self, GtkGrid *grid, int row, const char *name)
{
    const slider made = {gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, 1),
                         tr_label_new("", "numeric")};
    g_object_set(made.scale, "hexpand", TRUE, "round-digits", 0, "focus-on-click", FALSE, NULL);
    keep_page_keys(made.scale);
    tr_widget_describe(made.scale, name);
    g_signal_connect(made.scale, "value-changed", G_CALLBACK(slid), self);
    gtk_grid_attach(grid, made.scale, 0, row, 1, 1);
    gtk_grid_attach(grid, made.label, 1, row, 1, 1);
    return made;
}

static void rate_chosen(GtkDropDown *list, G_GNUC_UNUSED GParamSpec *property, TrSession *session)
{
    g_object_set(session->player, "rate", rates[gtk_drop_down_get_selected(list)], NULL);
}

static GtkWidget *rate_list_new(TrSession *session)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (size_t i = 0; i < TR_COUNT(rates); i++)
        gtk_string_list_append(names, tr_say(_("%u fps"), rates[i]).text);
    GtkWidget *list = gtk_drop_down_new(G_LIST_MODEL(names), NULL);
    gtk_widget_set_valign(list, GTK_ALIGN_CENTER);
    tr_widget_describe(list, _("Playing Speed"));
    g_signal_connect(list, "notify::selected", G_CALLBACK(rate_chosen), session);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(list), USUAL_RATE);
    return list;
}

GtkWidget *tr_frame_bar_new(TrSession *session)
{
    GtkWidget *root = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    gtk_widget_add_css_class(root, "frame-bar");
    frame_bar *self = tr_state_new(root, sizeof *self);
    *self = (frame_bar){.session = session, .root = root};
    tr_append(root, tr_icon_button_new("go-previous-symbolic", "win.previous-frame",
                                       _("Previous Frame")));
    self->play = tr_append(root, tr_icon_button_new("", "win.play", _("Play")));
    tr_append(root, tr_icon_button_new("go-next-symbolic", "win.next-frame", _("Next Frame")));
    GtkGrid *sliders = g_object_new(GTK_TYPE_GRID, "valign", GTK_ALIGN_CENTER, NULL);
    self->files = add_slider(self, sliders, 0, _("Choose a File"));
    self->frames = add_slider(self, sliders, 1, _("Choose a Frame"));
    gtk_box_append(GTK_BOX(root), GTK_WIDGET(sliders));
    gtk_box_append(GTK_BOX(root), rate_list_new(session));
    tr_append(root, g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Plot"), "action-name",
                                 "win.over-frames", "valign", GTK_ALIGN_CENTER, "tooltip-text",
                                 _("Plot the Region’s Mean over All Frames"), NULL));
    tr_watch(session->frame, "changed", root, update, self);
    tr_watch(session->loader, "changed::load", root, update, self);
    tr_watch(session->player, "changed", root, show_playing, self);
    return root;
}
