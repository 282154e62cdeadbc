/* A row's widgets are in ui/frame-slider.ui. */
#include "app/shell/frame_slider.h"

#include "analysis/reading.h"
#include "app/base/beside.h"
#include "app/base/wording.h"
#include "app/widgets/widgets.h"

#define PLAIN_FRAMES TR_ALONG_ANY

static const struct {
    uint32_t axis;
    const char *title, *choose, *follow;
} rows[] = {
    {TR_ALONG_FILES, N_("File"), N_("Choose a File"), N_("Step through Files")},
    {TR_STACK_C, N_("Channel"), N_("Choose a Channel"), N_("Step through Channels")},
    {TR_STACK_Z, N_("Slice"), N_("Choose a Slice"), N_("Step through Slices")},
    {TR_STACK_T, N_("Time"), N_("Choose a Time"), N_("Step through Time")},
    {PLAIN_FRAMES, N_("Frame"), N_("Choose a Frame"), N_("Step through Frames")},
};

typedef struct {
    TrSession *session;
    uint32_t axis;
    const char *title;
    GtkWidget *along, *scale, *label;
    bool updating;
} slider;

static uint32_t count_of(const slider *self, const tr_decoded *frame)
{
    if (self->axis == TR_ALONG_FILES)
        return frame->image ? frame->sequence->count : 0;
    if (self->axis == PLAIN_FRAMES)
        return frame->axes.count ? 0 : frame->frame_count;
    return frame->axes.sizes[self->axis];
}

static uint32_t index_at(const slider *self, const tr_decoded *frame, tr_place place)
{
    if (self->axis == TR_ALONG_FILES)
        return place.file;
    if (self->axis == PLAIN_FRAMES)
        return place.frame;
    return tr_axes_position(&frame->axes, MIN(place.frame, frame->frame_count - 1))
        .index[self->axis];
}

static tr_words say(const slider *self, uint32_t index, uint32_t count, tr_position position)
{
    const bool timed = position.has_time && isfinite(position.time_s) &&
                       (self->axis == TR_STACK_T || self->axis == PLAIN_FRAMES);
    return tr_say(_("%s %u of 0–%u%s"), self->title, index, count - 1,
                  timed ? tr_say(_(" · %.6g s"), position.time_s).text : "");
}

/* The slider is where the user has asked to go, and the label says what is on screen. */
static void update(gpointer data)
{
    slider *self = data;
    const TrLoader *loader = self->session->loader;
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    const uint32_t count = count_of(self, frame);
    const bool is_free = self->axis != PLAIN_FRAMES && tr_stack_is_free(frame, self->axis);
    gtk_widget_set_visible(self->along, is_free && tr_stack_has_choice(frame));
    gtk_widget_set_visible(self->scale, count > 1);
    gtk_widget_set_visible(self->label, count > 1);
    if (count < 2)
        return;
    const tr_plane plane =
        tr_load_options_of(tr_document_get_shared(self->session->document)).plane;
    const bool fixed = self->axis < TR_STACK_AXES && plane.is_fixed[self->axis];
    self->updating = true;
    gtk_range_set_range(GTK_RANGE(self->scale), 0, count - 1);
    gtk_range_set_increments(GTK_RANGE(self->scale), 1, MAX(count / 10, 1));
    gtk_range_set_value(GTK_RANGE(self->scale),
                        fixed ? plane.index[self->axis]
                              : index_at(self, frame, tr_loader_place(loader)));
    self->updating = false;
    const tr_words text =
        say(self, index_at(self, frame, tr_decoded_place(frame)), count, frame->position);
    const tr_words last =
        say(self, count - 1, count, tr_axes_position(&frame->axes, frame->frame_count - 1));
    /* It only grows within a file, so that the slider stays still under the pointer. */
    const int before = frame->follows ? gtk_label_get_width_chars(GTK_LABEL(self->label)) : 0;
    gtk_label_set_width_chars(
        GTK_LABEL(self->label),
        MAX(before, (int)MAX(g_utf8_strlen(text.text, -1), g_utf8_strlen(last.text, -1))));
    gtk_label_set_text(GTK_LABEL(self->label), text.text);
}

/* An axis that the analysis fixes moves by an edit. */
static void move_plane(const slider *self, tr_plane plane, uint32_t index)
{
    char text[TR_AXES_TEXT_SIZE];
    plane.index[self->axis] = index;
    tr_revision draft = tr_document_draft(self->session->document);
    tr_revision_set(&draft, NULL, "plane", tr_plane_print(&plane, text));
    tr_document_commit(self->session->document, &draft, TR_EDIT_SLIDER, NULL);
}

static void slid(const slider *self)
{
    if (self->updating)
        return;
    const uint32_t index = (uint32_t)round(gtk_range_get_value(GTK_RANGE(self->scale)));
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    tr_place place = {frame->file, index};
    if (self->axis == TR_ALONG_FILES) {
        place = (tr_place){index, tr_stack_has_choice(frame) ? frame->frame : 0};
    } else if (self->axis != PLAIN_FRAMES && frame->options.plane.is_fixed[self->axis]) {
        move_plane(self, frame->options.plane, index);
        return;
    } else if (self->axis != PLAIN_FRAMES) {
        place.frame =
            tr_stack_find(frame, tr_loader_place(self->session->loader).frame, self->axis, index);
    }
    tr_player_stop(self->session->player);
    /* A recording may have been cut short, or have gaps. */
    if (place.frame < frame->frame_count)
        tr_loader_go_to(self->session->loader, place);
}

static GtkWidget *attach(GtkGrid *grid, GtkBuilder *builder, const char *id, int column, int row)
{
    GtkWidget *widget = GTK_WIDGET(gtk_builder_get_object(builder, id));
    gtk_grid_attach(grid, widget, column, row, 1, 1);
    return widget;
}

void tr_add_frame_sliders(GtkGrid *grid, TrSession *session)
{
    for (int i = 0; i < (int)TR_COUNT(rows); i++) {
        g_autoptr(GtkBuilder) builder =
            gtk_builder_new_from_resource(TR_RESOURCES "/frame-slider.ui");
        GtkWidget *scale = attach(grid, builder, "scale", 1, i);
        slider *self = tr_state_new(scale, sizeof *self);
        *self = (slider){session,
                         rows[i].axis,
                         _(rows[i].title),
                         attach(grid, builder, "along", 0, i),
                         scale,
                         .label = attach(grid, builder, "label", 2, i)};
        gtk_actionable_set_action_target(GTK_ACTIONABLE(self->along), "s",
                                         tr_along_name(self->axis));
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->along), "win.axis");
        tr_widget_describe(self->along, _(rows[i].follow));
        tr_widget_describe(scale, _(rows[i].choose));
        g_signal_connect_swapped(scale, "value-changed", G_CALLBACK(slid), self);
        tr_watch(session->frame, "changed", scale, update, self);
        tr_on(session->loader, "changed::load", scale, update, self);
    }
}
