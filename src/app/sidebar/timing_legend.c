#include "app/sidebar/timing_chart.h"

#include "app/base/wording.h"
#include "app/plots/theme.h"
#include "app/widgets/widgets.h"

typedef struct {
    GtkWidget *row; /* made when the device first runs */
    GtkWidget *kernel;
    GtkWidget *wall;
} entry;

typedef struct {
    TrSession *session;
    GtkWidget *rows;
    entry entries[TR_MAX_DEVICES];
} legend;

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer device)
{
    const tr_plot_theme theme = tr_plot_theme_of(GTK_WIDGET(area));
    tr_plot_set_colour(cr, tr_plot_palette(&theme, GPOINTER_TO_UINT(device)), 1);
    cairo_arc(cr, width / 2.0, height / 2.0, width / 2.0, 0, 2 * G_PI);
    cairo_fill(cr);
}

static GtkWidget *append_cell(GtkWidget *row)
{
    GtkWidget *cell = tr_label_new("", "numeric");
    g_object_set(cell, "width-request", 70, "xalign", 1.0, NULL);
    gtk_box_append(GTK_BOX(row), cell);
    return cell;
}

static void add_entry(legend *self, uint32_t device)
{
    const tr_device_list *devices = tr_device_choice_get_list(self->session->devices);
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 10, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GUINT_TO_POINTER(device),
                                   NULL);
    GtkWidget *name = tr_label_new(tr_say_device(devices, device).text, "");
    gtk_widget_set_hexpand(name, TRUE);
    g_autofree char *full_name = g_utf8_make_valid(devices->devices[device].name, -1);
    gtk_widget_set_tooltip_text(row, full_name);
    gtk_box_append(GTK_BOX(row), swatch);
    gtk_box_append(GTK_BOX(row), name);
    gtk_box_append(GTK_BOX(self->rows), row);
    self->entries[device].row = row;
    self->entries[device].kernel = append_cell(row);
    self->entries[device].wall = append_cell(row);
}

static void update(gpointer data)
{
    legend *self = data;
    for (uint32_t device = 0; device < tr_device_choice_get_list(self->session->devices)->count;
         device++) {
        const entry *own = &self->entries[device];
        tr_timing median;
        const bool ran =
            tr_history_median(tr_speed_get_history(self->session->speed), device, &median);
        if (ran && !own->row)
            add_entry(self, device);
        if (own->row)
            gtk_widget_set_visible(own->row, ran);
        if (ran) {
            tr_label_printf(own->kernel, "%s", tr_say_duration(median.kernel_ms).text);
            tr_label_printf(own->wall, "%s", tr_say_duration(median.wall_ms).text);
        }
    }
}

void tr_timing_legend_attach(GtkWidget *box, TrSession *session)
{
    legend *self = tr_state_new(box, sizeof *self);
    *self = (legend){session, .rows = box};
    tr_watch(session, "numbers", box, update, self);
}
