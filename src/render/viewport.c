#include "render/viewport.h"

#define MAX_ZOOM 128.0

static double fitting_zoom(const tr_viewport *viewport)
{
    return fmin(viewport->width / viewport->image_width, viewport->height / viewport->image_height);
}

static double settled_corner(double corner, double extent, double screen)
{
    return extent <= screen ? (screen - extent) / 2 : tr_clamp(corner, screen - extent, 0);
}

void tr_viewport_pan(tr_viewport *viewport, double dx, double dy)
{
    viewport->corner.x = settled_corner(viewport->corner.x + dx,
                                        viewport->image_width * viewport->zoom, viewport->width);
    viewport->corner.y = settled_corner(viewport->corner.y + dy,
                                        viewport->image_height * viewport->zoom, viewport->height);
}

tr_viewport tr_viewport_fit(uint32_t image_width, uint32_t image_height, double width,
                            double height)
{
    tr_viewport viewport = {
        .image_width = image_width, .image_height = image_height, .fitted = true};
    tr_viewport_resize(&viewport, width, height);
    return viewport;
}

void tr_viewport_resize(tr_viewport *viewport, double width, double height)
{
    const double dx = (width - viewport->width) / 2;
    const double dy = (height - viewport->height) / 2;
    viewport->width = width;
    viewport->height = height;
    if (viewport->fitted)
        viewport->zoom = fitting_zoom(viewport);
    tr_viewport_pan(viewport, dx, dy);
}

void tr_viewport_zoom(tr_viewport *viewport, double zoom, tr_point anchor)
{
    const double fitting = fitting_zoom(viewport);
    const tr_point held = tr_viewport_to_image(viewport, anchor);
    /* A quarter leaves room for actual size on the densest screens. */
    viewport->zoom = tr_clamp(zoom, fmin(fitting, 0.25), fmax(fitting, MAX_ZOOM));
    viewport->fitted = viewport->zoom == fitting;
    const tr_point moved = tr_viewport_to_screen(viewport, held);
    tr_viewport_pan(viewport, anchor.x - moved.x, anchor.y - moved.y);
}

tr_point tr_viewport_to_screen(const tr_viewport *viewport, tr_point image)
{
    return (tr_point){viewport->corner.x + (image.x + 0.5) * viewport->zoom,
                      viewport->corner.y + (image.y + 0.5) * viewport->zoom};
}

tr_point tr_viewport_to_image(const tr_viewport *viewport, tr_point screen)
{
    return (tr_point){(screen.x - viewport->corner.x) / viewport->zoom - 0.5,
                      (screen.y - viewport->corner.y) / viewport->zoom - 0.5};
}

tr_point tr_viewport_pixel_at(const tr_viewport *viewport, tr_point screen)
{
    const tr_point image = tr_viewport_to_image(viewport, screen);
    return (tr_point){floor(image.x + 0.5), floor(image.y + 0.5)};
}

tr_range tr_viewport_x_range(const tr_viewport *viewport)
{
    const double from = tr_viewport_to_image(viewport, (tr_point){0, 0}).x;
    return (tr_range){.from = from, .to = from + viewport->width / viewport->zoom};
}

tr_range tr_viewport_y_range(const tr_viewport *viewport)
{
    const double from = tr_viewport_to_image(viewport, (tr_point){0, 0}).y;
    return (tr_range){.from = from, .to = from + viewport->height / viewport->zoom};
}
