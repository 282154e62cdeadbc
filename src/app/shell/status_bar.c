#include "app/base/wording.h"
#include "app/models/findings.h"
#include "app/shell/shell.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrStatusBar, tr_status_bar, TR, STATUS_BAR, GtkBox)

struct _TrStatusBar {
    GtkBox parent;
    TrSession *session;
    GtkWidget *pointer, *clipping, *region, *spinner, *activity, *zoom;
};

static void append_coordinate(GString *text, bool is_row, double pixel, const tr_scale *scale)
{
    if (isnan(pixel))
        return;
    const tr_scale along = tr_scale_along(scale, is_row);
    g_string_append_printf(text, "%s %.0f", is_row ? "y" : "x", pixel);
    if (tr_scale_is_set(&along))
        g_string_append_printf(text, " (%.7g %s)", tr_scale_position(&along, is_row, pixel),
                               tr_say_unit(&along));
    g_string_append(text, "   ");
}

static void append_pixel(GString *text, const TrSession *session, uint32_t x, uint32_t y)
{
    const tr_image *image = tr_preview_get_picture(session->preview)->image;
    if (!tr_preview_is_exact(session->preview))
        return;
    const bool corrected = tr_preview_get_picture(session->preview)->plane != NULL;
    const double value = tr_picture_value(tr_preview_get_picture(session->preview), x, y);
    g_string_append_printf(
        text, corrected ? _("corrected %s") : _("value %s"),
        isnan(value)
            ? "NaN"
            : tr_say_in(tr_say_value(value), tr_preview_say_unit(session->preview).text).text);
    if (image->info.channels == 1 && !corrected)
        return;
    for (uint32_t channel = 0; channel < image->info.channels; channel++)
        g_string_append_printf(text, "%s%s", channel ? "  " : "   (",
                               tr_say_value(tr_image_sample(image, x, y, channel)).text);
    g_string_append(text, ")");
}

/* On a profile, the number that is plotted there. */
static void append_plotted(GString *text, const TrSession *session, tr_axis axis, double position)
{
    const tr_result *result = tr_measurements_get_profile(session->measurements, axis);
    if (!result)
        return;
    const double row = position - tr_table_number(&result->table, 0, 0);
    if (!(row >= 0 && row < (double)tr_table_row_count(&result->table)))
        return;
    const double value =
        tr_table_get(&result->table, (size_t)row, session->plots->settings.sums ? "sum" : "mean");
    g_string_append_printf(
        text, session->plots->settings.sums ? _("sum %s") : _("mean %s"),
        tr_say_in(tr_say_value(value), tr_say_value_unit(result->unit, result->is_estimate).text)
            .text);
}

static void show_pointer(const TrStatusBar *self)
{
    const TrSession *session = self->session;
    const tr_point at = tr_view_get_cursor(self->session->view);
    const tr_scale *scale = &session->scale;
    g_autoptr(GString) text = g_string_new("");
    append_coordinate(text, false, at.x, scale);
    append_coordinate(text, true, at.y, scale);
    if (!isnan(at.x) && !isnan(at.y))
        append_pixel(text, self->session, (uint32_t)at.x, (uint32_t)at.y);
    else if (!isnan(at.x))
        append_plotted(text, self->session, TR_AXIS_COLUMNS, at.x);
    else if (!isnan(at.y))
        append_plotted(text, self->session, TR_AXIS_ROWS, at.y);
    tr_label_printf(self->pointer, "%s", text->str);
}

static void show_activity(const TrStatusBar *self)
{
    const TrSession *session = self->session;
    const tr_words device = tr_say_device(tr_device_choice_get_list(session->devices),
                                          tr_device_choice_get_index(session->devices));
    const tr_error *error = tr_measurement_get_error(tr_session_find(session, TR_PROFILE));
    const bool busy = tr_measurements_are_busy(session->measurements);
    /* An animation keeps the frame clock ticking, and each step of a drag would wait for a tick. */
    const bool spins = busy && !tr_model_get_flag(session->view, "dragged");
    gtk_spinner_set_spinning(GTK_SPINNER(self->spinner), spins);
    tr_widget_set_class(self->spinner, "waiting", spins);
    const bool found = tr_device_choice_get_list(session->devices)->count > 0;
    if (tr_model_get_flag(session->measurements, "standing-in"))
        tr_label_printf(self->activity, _("On Host until %s is ready"),
                        found ? device.text : _("the device"));
    else if (!found)
        tr_label_printf(self->activity, "%s", _("Finding devices"));
    else if (busy)
        tr_label_printf(self->activity, _("Measuring on %s"), device.text);
    else if (tr_measurements_get_profile(session->measurements, TR_AXIS_COLUMNS))
        tr_label_printf(self->activity, _("Measured on %s"), device.text);
    else if (error && tr_blames_device(error))
        tr_label_printf(self->activity, _("Failed on %s"), device.text);
    else
        tr_label_printf(self->activity, "%s", _("Not measured"));
}

static void show_shape(const TrStatusBar *self)
{
    const TrSession *session = self->session;
    const tr_rect region = session->selection.region;
    const tr_shape *shape = &session->selection.shape;
    TrRegionItem *item = tr_region_list_get_selected(session->regions);
    if (session->selection.crosshair.shown)
        tr_label_printf(self->region, _("Row %d, column %d"), session->selection.crosshair.y,
                        session->selection.crosshair.x);
    else if (shape->kind != TR_SHAPE_REGION)
        tr_label_printf(self->region, "%s",
                        shape->kind == TR_SHAPE_LINE ? _("Along a line") : _("In rings"));
    else if (tr_rect_is_empty(region) && item && tr_region_item_get_region(item)->name)
        tr_label_printf(self->region, _("Region %s"), tr_region_item_get_region(item)->name);
    else if (tr_rect_is_empty(region))
        tr_label_printf(self->region, "%s", _("Whole image"));
    else
        tr_label_printf(self->region, _("%u × %u at %d, %d"), region.width, region.height, region.x,
                        region.y);
}

static void update(gpointer data)
{
    const TrStatusBar *self = data;
    if (!tr_frame_get(self->session->frame)->image)
        return;
    show_pointer(self);
    show_activity(self);
    gtk_widget_set_visible(self->clipping, tr_is_clipped(self->session));
    show_shape(self);
    const double percent = 100 * tr_view_get_viewport(self->session->view)->zoom *
                           gtk_widget_get_scale_factor(self->zoom);
    tr_label_printf(self->zoom, "%s", tr_say_fixed(percent, percent < 10 ? 1 : 0, " %").text);
}

static void follow_view(gpointer data)
{
    const TrStatusBar *self = data;
    if (tr_model_get_flag(self->session->view, "dragged"))
        tr_session_touch_numbers(self->session);
    else
        update(data);
}

GtkWidget *tr_status_bar_new(TrSession *session)
{
    TrStatusBar *self = g_object_new(tr_status_bar_get_type(), "session", session, NULL);
    tr_on(session->view, "changed", self, follow_view, self);
    tr_on(session->preview, "changed", self, follow_view, self);
    tr_on(session->plots, "changed::settings", self, follow_view, self);
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrStatusBar, tr_status_bar, GTK_TYPE_BOX, "status-bar.ui", TR_CHILD(pointer),
               TR_CHILD(clipping), TR_CHILD(region), TR_CHILD(spinner), TR_CHILD(activity),
               TR_CHILD(zoom))
