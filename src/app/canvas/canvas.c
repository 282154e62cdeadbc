#include "app/canvas/canvas.h"

#include "app/canvas/navigation.h"
#include "app/canvas/overlays.h"
#include "app/canvas/tools.h"
#include "app/widgets/widgets.h"
#include "render/render.h"

/* As long as the style sheet takes to dim numbers: a quick answer must not flicker. */
#define PATIENCE_MS 200

struct _TrCanvas {
    GtkWidget parent;
    TrSession *session;
    GskRenderNode *picture;               /* kept while only the overlays change */
    gint64 stale_since[TR_MOST_OVERLAYS]; /* in ms; 0 while it is not stale */
    tr_kept_regions regions;
    guint patience_timer;
};

G_DEFINE_TYPE(TrCanvas, tr_canvas, GTK_TYPE_WIDGET)

/* In device pixels, so that it is not scaled and blurred. It is no texture, since GTK's software
 * renderer would convert every pixel of that through floats at every frame. */
static cairo_surface_t *render_pixels(TrCanvas *self)
{
    static const cairo_user_data_key_t pixels_key;
    const TrSession *session = self->session;
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    const int width = (int)tr_view_get_viewport(session->view)->width * scale;
    const int height = (int)tr_view_get_viewport(session->view)->height * scale;
    tr_error error;
    uint32_t *pixels = tr_render(
        tr_preview_get_picture(session->preview), tr_display_settings_get(session->display),
        tr_preview_get_standouts(session->preview), tr_view_get_viewport(session->view),
        (uint32_t)width, (uint32_t)height, &error);
    if (!pixels)
        return NULL;
    cairo_surface_t *picture = cairo_image_surface_create_for_data(
        (uint8_t *)pixels, CAIRO_FORMAT_ARGB32, width, height, width * (int)sizeof *pixels);
    if (cairo_surface_set_user_data(picture, &pixels_key, pixels, free) != CAIRO_STATUS_SUCCESS) {
        cairo_surface_destroy(picture);
        free(pixels);
        return NULL;
    }
    cairo_surface_set_device_scale(picture, scale, scale);
    cairo_t *cr = cairo_create(picture);
    tr_overlay_contours(cr, session);
    cairo_destroy(cr);
    return picture;
}

static GskRenderNode *picture_new(TrCanvas *self)
{
    const tr_viewport *viewport = tr_view_get_viewport(self->session->view);
    cairo_surface_t *pixels = render_pixels(self);
    if (!pixels)
        return NULL;
    GskRenderNode *node = gsk_cairo_node_new(
        &GRAPHENE_RECT_INIT(0, 0, (float)viewport->width, (float)viewport->height));
    cairo_t *cr = gsk_cairo_node_get_draw_context(node);
    cairo_set_source_surface(cr, pixels, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_destroy(cr);
    cairo_surface_destroy(pixels);
    return node;
}

static void lose_patience(gpointer data)
{
    TR_CANVAS(data)->patience_timer = 0;
    gtk_widget_queue_draw(data);
}

static void find_overdue(TrCanvas *self, bool overdue[TR_MOST_OVERLAYS])
{
    const gint64 now = g_get_monotonic_time() / 1000;
    for (size_t i = 0; i < TR_MOST_OVERLAYS; i++) {
        const bool stale = tr_overlay_is_stale(self->session, i);
        if (!stale || self->stale_since[i] == 0)
            self->stale_since[i] = stale ? now : 0;
        overdue[i] = stale && now - self->stale_since[i] >= PATIENCE_MS;
        if (stale && !overdue[i] && !self->patience_timer)
            self->patience_timer = g_timeout_add_once(PATIENCE_MS, lose_patience, self);
    }
}

static void snapshot_canvas(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TrCanvas *self = TR_CANVAS(widget);
    if (!tr_preview_get_picture(self->session->preview)->image)
        return;
    if (!self->picture)
        self->picture = picture_new(self);
    if (self->picture)
        gtk_snapshot_append_node(snapshot, self->picture);
    bool overdue[TR_MOST_OVERLAYS];
    find_overdue(self, overdue);
    tr_snapshot_overlays(snapshot, self->session, overdue, &self->regions);
}

static void allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    tr_view_resize(TR_CANVAS(widget)->session->view, width, height);
}

static void drop_picture(gpointer data)
{
    TrCanvas *self = data;
    g_clear_pointer(&self->picture, gsk_render_node_unref);
    g_clear_pointer(&self->regions.node, gsk_render_node_unref);
    gtk_widget_queue_draw(data);
}

GtkWidget *tr_canvas_new(TrSession *session)
{
    TrCanvas *self = g_object_new(tr_canvas_get_type(), "focusable", TRUE, NULL);
    GtkWidget *widget = GTK_WIDGET(self);
    self->session = g_object_ref(session);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Image"),
                                   -1);
    tr_navigation_attach(widget, session, TR_AXIS_DEFAULT);
    tr_tools_attach(widget, session);
    tr_watch(session->view, "changed::viewport", self, drop_picture, self);
    tr_watch(session, "changed::display", self, drop_picture, self);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(drop_picture), NULL);
    tr_redraw_on(session, "changed", widget);
    return widget;
}

static void finalize(GObject *object)
{
    TrCanvas *self = TR_CANVAS(object);
    g_clear_pointer(&self->picture, gsk_render_node_unref);
    g_clear_pointer(&self->regions.node, gsk_render_node_unref);
    g_clear_handle_id(&self->patience_timer, g_source_remove);
    g_object_unref(self->session);
    G_OBJECT_CLASS(tr_canvas_parent_class)->finalize(object);
}

static void tr_canvas_class_init(TrCanvasClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = finalize;
    widget_class->snapshot = snapshot_canvas;
    widget_class->size_allocate = allocate;
    gtk_widget_class_set_css_name(widget_class, "canvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void tr_canvas_init(G_GNUC_UNUSED TrCanvas *self)
{
}
