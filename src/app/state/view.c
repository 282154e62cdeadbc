#include "app/state/view.h"

#include "render/line_edit.h"

#define NEAR_A_LINE 12.0

#define READING_ZOOM 48.0

G_DEFINE_TYPE(TrView, tr_view, G_TYPE_OBJECT)

static void follow_look(TrView *view)
{
    g_signal_emit_by_name(view, "changed::display");
}

static void follow_viewport(TrView *view)
{
    tr_look_set_zoomed_out(view->look, view->viewport.zoom < 1);
}

static void follow_document(TrView *view)
{
    const tr_image_info *info = &view->session->document.image->info;
    tr_viewport *viewport = &view->viewport;
    view->cursor = TR_NO_CURSOR;
    if (info->width != viewport->image_width || info->height != viewport->image_height) {
        *viewport = tr_viewport_fit(info->width, info->height, viewport->width, viewport->height);
        g_signal_emit_by_name(view, "changed::viewport");
    }
}

void tr_view_resize(TrView *view, double width, double height)
{
    if (width < 1 || height < 1 ||
        (width == view->viewport.width && height == view->viewport.height))
        return;
    tr_viewport_resize(&view->viewport, width, height);
    g_signal_emit_by_name(view, "changed::viewport");
}

void tr_view_fit(TrView *view)
{
    const tr_viewport old = view->viewport;
    view->viewport = tr_viewport_fit(old.image_width, old.image_height, old.width, old.height);
    g_signal_emit_by_name(view, "changed::viewport");
}

void tr_view_pan(TrView *view, double dx, double dy)
{
    tr_viewport_pan(&view->viewport, dx, dy);
    g_signal_emit_by_name(view, "changed::viewport");
}

void tr_view_zoom_at(TrView *view, double factor, tr_point anchor)
{
    tr_viewport_zoom(&view->viewport, view->viewport.zoom * factor, anchor);
    g_signal_emit_by_name(view, "changed::viewport");
}

void tr_view_zoom(TrView *view, double factor)
{
    tr_view_zoom_at(view, factor, (tr_point){view->viewport.width / 2, view->viewport.height / 2});
}

void tr_view_go_to(TrView *view, tr_point pixel)
{
    tr_viewport *viewport = &view->viewport;
    const tr_point centre = {viewport->width / 2, viewport->height / 2};
    tr_viewport_zoom(viewport, fmax(viewport->zoom, READING_ZOOM), centre);
    const tr_point at = tr_viewport_to_screen(viewport, pixel);
    tr_view_pan(view, centre.x - at.x, centre.y - at.y);
}

static bool is_inside(double pixel, uint32_t count)
{
    return pixel >= 0 && pixel < count;
}

void tr_view_point_at(TrView *view, tr_point screen)
{
    const tr_point pixel = tr_viewport_pixel_at(&view->viewport, screen);
    const bool inside = (isnan(pixel.x) || is_inside(pixel.x, view->viewport.image_width)) &&
                        (isnan(pixel.y) || is_inside(pixel.y, view->viewport.image_height));
    view->cursor = inside ? pixel : TR_NO_CURSOR;
    g_signal_emit_by_name(view, "changed::cursor");
}

void tr_view_point_along(TrView *view, double position)
{
    view->along = position;
    g_signal_emit_by_name(view, "changed::cursor");
}

double tr_view_shape_position(const TrView *view)
{
    if (!isnan(view->along))
        return view->along;
    return tr_shape_position(&view->session->request.shape, view->cursor,
                             NEAR_A_LINE / view->viewport.zoom);
}

void tr_view_set_plot_sums(TrView *view, bool sums)
{
    view->plot_sums = sums;
    g_signal_emit_by_name(view, "changed::plots");
}

void tr_view_set_tool(TrView *view, uint32_t tool)
{
    view->tool = tool;
    g_signal_emit_by_name(view, "changed::tool");
}

void tr_view_set_sidebar(TrView *view, bool shown)
{
    view->sidebar = shown;
    g_signal_emit_by_name(view, "changed::sidebar");
}

TrView *tr_view_new(TrSession *session)
{
    TrView *view = g_object_new(tr_view_get_type(), NULL);
    view->session = g_object_ref(session);
    g_signal_connect_object(session, "changed::document", G_CALLBACK(follow_document), view,
                            G_CONNECT_SWAPPED);
    view->look = tr_look_new(session);
    g_signal_connect_object(view->look, "changed", G_CALLBACK(follow_look), view,
                            G_CONNECT_SWAPPED);
    g_signal_connect(view, "changed::viewport", G_CALLBACK(follow_viewport), NULL);
    return view;
}

static void finalize(GObject *object)
{
    g_object_unref(TR_VIEW(object)->look);
    g_object_unref(TR_VIEW(object)->session);
    G_OBJECT_CLASS(tr_view_parent_class)->finalize(object);
}

static void tr_view_class_init(TrViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                 NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tr_view_init(TrView *self)
{
    self->viewport = tr_viewport_fit(1, 1, 1, 1);
    self->cursor = TR_NO_CURSOR;
    self->along = NAN;
    self->sidebar = true;
    self->spot_fraction = 0.5;
}
