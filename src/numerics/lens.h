/* The direction in which each pixel of an image looks. */
#pragma once

#include "model/projection.h"
#include "model/region.h"

typedef struct {
    tr_projection projection;
    double x, y;           /* where the line of sight meets the image, in pixels */
    double step_x, step_y; /* a pixel's width and height, in focal lengths */
    double radius;         /* of the image circle, in pixels; infinite if the image has none */
} tr_lens;

/* How far from the centre a ray at this angle lands, in focal lengths. NaN if it lands nowhere. */
double tr_lens_distance(tr_projection projection, double angle);

/* The unit vector for a point: to the right, up, and along the line of sight. */
void tr_lens_ray(const tr_lens *lens, double x, double y, double ray[3]);

/* A box that holds the rays of those pixels of an area that are in view. For one pixel it is a
 * point. */
typedef struct {
    double low[3], high[3];
} tr_ray_box;

tr_ray_box tr_lens_bound_rays(const tr_lens *lens, tr_rect area);

/* Adds the pixels of `region` that are in view to `seen`, which is empty. Those are inside the
 * circle and, as in evalglare, at most 90° from the line of sight: by all four corners in an
 * orthographic image, else by the centre. A stereographic image keeps what lies beyond. */
bool tr_lens_clip(const tr_lens *lens, const tr_region *region, tr_region *seen, tr_error *error);
