/* The polygons by which ImageJ fills its curved shapes. Its coordinates have whole numbers at the
 * pixels' corners. It keeps a polygon in single precision, counted from the top left of its
 * bounding box, and that rounding is repeated here because it decides some pixels. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* In all the ROIs of a file, once their curves are polygons. */
#define TR_MAX_ROI_POINTS 20000000

/* Starts as {0}. Its owner frees the points. */
typedef struct {
    double *points; /* x and y in turn, from the origin. A point of NaN ends one loop of several */
    size_t count;
    double origin[2];
} tr_roi_path;

/* The kinds of step in a composite ROI, each of which is followed by its points. */
enum {
    TR_STEP_MOVE,
    TR_STEP_LINE,
    TR_STEP_QUADRATIC,
    TR_STEP_CUBIC,
    TR_STEP_CLOSE
};

/* How ImageJ measures a polygon's length, from which it chooses how finely to draw a spline. */
typedef enum {
    TR_LENGTH_POLYGON,
    TR_LENGTH_FREEHAND,
    TR_LENGTH_TRACED,
    TR_LENGTH_NONE,
} tr_roi_length;

bool tr_roi_check_point_count(size_t count, tr_error *error);
bool tr_roi_check_coordinate(double coordinate, tr_error *error);

/* Appends a point, rounded to single precision. */
bool tr_roi_path_add(tr_roi_path *path, double x, double y, tr_error *error);

/* Appends the point of NaN that ends a loop. */
bool tr_roi_path_end_loop(tr_roi_path *path, tr_error *error);

/* Moves the origin of a single loop to the top left of its box, or to the whole numbers there. */
void tr_roi_path_move_origin(tr_roi_path *path, bool whole);

/* These make an empty path into a shape. `axis` is x1, y1, x2, y2 along the shape's middle. */
bool tr_roi_path_ellipse(tr_roi_path *path, const double axis[4], double aspect, tr_error *error);
bool tr_roi_path_turned_rect(tr_roi_path *path, const double axis[4], double width,
                             tr_error *error);
bool tr_roi_path_rounded_rect(tr_roi_path *path, const double box[4], double diameter,
                              tr_error *error);
bool tr_roi_path_steps(tr_roi_path *path, const float *steps, size_t count, tr_error *error);

/* Replaces a loop of at least three points with the closed spline through them. */
bool tr_roi_path_fit_spline(tr_roi_path *path, tr_roi_length length, tr_error *error);
