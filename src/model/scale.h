/* The physical size of a pixel. */
#pragma once

#include <stdbool.h>

/* {0} means none. The unit is ASCII letters, because it becomes part of a column's name. */
typedef struct {
    double x;
    double y;
    char unit[16];
} tr_scale;

static inline bool tr_scale_is_set(const tr_scale *scale)
{
    return scale->x > 0;
}

bool tr_scale_equal(const tr_scale *a, const tr_scale *b);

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
