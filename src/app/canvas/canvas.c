#include "app/canvas/canvas.h"

#include "app/canvas/navigation.h"
#include "app/canvas/overlays.h"
#include "app/canvas/tools.h"
#include "app/widgets.h"
#include "view/render.h"

struct _TrCanvas {
    GtkWidget parent;
    TrView *view;
    GdkTexture *texture; /* kept while only the overlays change */
};

G_DEFINE_TYPE(TrCanvas, tr_canvas, GTK_TYPE_WIDGET)

/* In device pixels, because GTK blurs a texture that it has to scale. */
static GdkTexture *render_texture(TrCanvas *self)
{
    const TrView *view = self->view;
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    const int width = (int)view->viewport.width * scale;
    const int height = (int)view->viewport.height * scale;
    tr_error error;
    uint32_t *pixels = tr_render(&view->look->picture, &view->look->display, view->look->survey,
                                 &view->viewport, (uint32_t)width, (uint32_t)height, &error);
    if (!pixels)
        return NULL;
    const size_t stride = (size_t)width * sizeof *pixels;
    g_autoptr(GBytes) bytes =
        g_bytes_new_with_free_func(pixels, stride * (size_t)height, free, pixels);
    return gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void snapshot_canvas(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TrCanvas *self = TR_CANVAS(widget);
    const tr_viewport *viewport = &self->view->viewport;
    if (!self->view->session->document.image)
        return;
    const graphene_rect_t bounds =
        GRAPHENE_RECT_INIT(0, 0, (float)viewport->width, (float)viewport->height);
    if (!self->texture)
        self->texture = render_texture(self);
    if (self->texture)
        gtk_snapshot_append_texture(snapshot, self->texture, &bounds);
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &bounds);
    tr_draw_overlays(cr, self->view);
    cairo_destroy(cr);
}

static void allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    tr_view_resize(TR_CANVAS(widget)->view, width, height);
}

static void drop_texture(gpointer data)
{
    TrCanvas *self = data;
    g_clear_object(&self->texture);
    gtk_widget_queue_draw(data);
}

GtkWidget *tr_canvas_new(TrView *view)
{
    TrCanvas *self = g_object_new(tr_canvas_get_type(), "focusable", TRUE, NULL);
    GtkWidget *widget = GTK_WIDGET(self);
    self->view = g_object_ref(view);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Image"),
                                   -1);
    tr_navigation_attach(widget, view, TR_AXIS_DEFAULT);
    tr_tools_attach(widget, view);
    tr_watch(view, "changed::viewport", self, drop_texture, self);
    tr_watch(view, "changed::display", self, drop_texture, self);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(drop_texture), NULL);
    tr_redraw_on(view, "changed", widget);
    tr_redraw_on(view->session, "changed", widget);
    return widget;
}

static void finalize(GObject *object)
{
    TrCanvas *self = TR_CANVAS(object);
    g_clear_object(&self->texture);
    g_object_unref(self->view);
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
