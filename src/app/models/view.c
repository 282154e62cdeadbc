#include "app/models/view.h"

#include "render/line_edit.h"

#define NEAR_A_LINE 12.0

#define READING_ZOOM 48.0

struct _TrView {
    TrModel parent;
    TrFrame *frame;
    tr_viewport viewport;
    tr_point cursor;
    double along;
    char *tool;
    bool dragged, sidebar;
};

const tr_viewport *tr_view_get_viewport(TrView *view)
{
    return &view->viewport;
}

const char *tr_view_get_tool(TrView *view)
{
    return view->tool;
}

tr_point tr_view_get_cursor(TrView *view)
{
    return view->cursor;
}

static void follow_frame(TrView *view)
{
    const tr_image_info *info = &tr_frame_get(view->frame)->image->info;
    tr_viewport *viewport = &view->viewport;
    view->cursor = TR_NO_CURSOR;
    if (info->width != viewport->image_width || info->height != viewport->image_height) {
        *viewport = tr_viewport_fit(info->width, info->height, viewport->width, viewport->height);
        tr_model_changed(view, "viewport");
    }
}

void tr_view_resize(TrView *view, double width, double height)
{
    if (width < 1 || height < 1 ||
        (width == view->viewport.width && height == view->viewport.height))
        return;
    tr_viewport_resize(&view->viewport, width, height);
    tr_model_changed(view, "viewport");
}

void tr_view_fit(TrView *view)
{
    const tr_viewport old = view->viewport;
    view->viewport = tr_viewport_fit(old.image_width, old.image_height, old.width, old.height);
    tr_model_changed(view, "viewport");
}

void tr_view_pan(TrView *view, double dx, double dy)
{
    tr_viewport_pan(&view->viewport, dx, dy);
    tr_model_changed(view, "viewport");
}

void tr_view_zoom_at(TrView *view, double factor, tr_point anchor)
{
    tr_viewport_zoom(&view->viewport, view->viewport.zoom * factor, anchor);
    tr_model_changed(view, "viewport");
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
    tr_model_changed(view, "cursor");
}

void tr_view_point_along(TrView *view, double position)
{
    view->along = position;
    tr_model_changed(view, "cursor");
}

double tr_view_shape_position(TrView *view, const tr_shape *shape)
{
    if (!isnan(view->along))
        return view->along;
    return tr_shape_position(shape, view->cursor, NEAR_A_LINE / view->viewport.zoom);
}

TrView *tr_view_new(TrFrame *frame)
{
    TrView *view = g_object_new(tr_view_get_type(), NULL);
    view->viewport = tr_viewport_fit(1, 1, 1, 1);
    view->cursor = TR_NO_CURSOR;
    view->along = NAN;
    view->tool = g_strdup("region");
    view->sidebar = true;
    view->frame = frame;
    tr_model_follow(view, frame, "changed", follow_frame);
    return view;
}

static void clear(GObject *object)
{
    TrView *self = TR_VIEW(object);
    g_free(self->tool);
}

TR_DEFINE_MODEL(
    TrView, tr_view, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"zoom", G_TYPE_DOUBLE, offsetof(TrView, viewport.zoom), TR_READ_ONLY},
                  {"tool", G_TYPE_STRING, offsetof(TrView, tool), TR_WRITABLE},
                  {"dragged", G_TYPE_BOOLEAN, offsetof(TrView, dragged), TR_WRITABLE},
                  {"sidebar", G_TYPE_BOOLEAN, offsetof(TrView, sidebar), TR_WRITABLE}))
