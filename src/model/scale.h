/* The physical size of a pixel. */
#pragma once

#include <stdbool.h>

/* What the columns or the rows stand for, such as wavelength: origin + step × index. A step of 0
 * means that they stand for nothing but their place. */
typedef struct {
    double origin;
    double step;
    char unit[16];
} tr_linear_axis;

/* {0} means none. The unit is ASCII letters, because it becomes part of a column's name. */
typedef struct {
    double x;
    double y;
    char unit[16];
    tr_linear_axis axes[2]; /* of the columns and the rows; they need no pixel size */
} tr_scale;

static inline bool tr_scale_is_set(const tr_scale *scale)
{
    return scale->x > 0;
}

bool tr_scale_equal(const tr_scale *a, const tr_scale *b);

/* The scale of a profile along the columns or the rows. Their linear axis, if they have one, takes
 * the place of the pixel size. */
tr_scale tr_scale_along(const tr_scale *scale, bool rows);

/* Where a column or a row lies, in the unit of a scale from tr_scale_along(). */
double tr_scale_position(const tr_scale *scale, bool rows, double index);

/* Sets a scale, spelling the unit our way ("µm" and "micron" are "um"). False, with `scale`
 * untouched, unless both sizes are positive and finite and the unit is a word other than "pixel".
 */
bool tr_scale_set(tr_scale *scale, double x, double y, const char *unit);

/* Sets a scale that a file declares with a unit for each axis. Returns NULL, or a static string
 * that says why it cannot be used. A size of 0, or one in pixels, declares nothing. */
const char *tr_scale_set_declared(tr_scale *scale, double x, const char *x_unit, double y,
                                  const char *y_unit);

/* Like tr_scale_set(), from text such as "3.45um" or "3.45 µm". */
bool tr_scale_parse(tr_scale *scale, const char *text);
