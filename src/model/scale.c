#include "model/scale.h"

#include "base/error.h"
#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool axes_equal(const tr_linear_axis *a, const tr_linear_axis *b)
{
    return a->origin == b->origin && a->step == b->step && strcmp(a->unit, b->unit) == 0;
}

bool tr_scale_equal(const tr_scale *a, const tr_scale *b)
{
    return a->x == b->x && a->y == b->y && strcmp(a->unit, b->unit) == 0 &&
           axes_equal(&a->axes[0], &b->axes[0]) && axes_equal(&a->axes[1], &b->axes[1]);
}

tr_scale tr_scale_along(const tr_scale *scale, bool rows)
{
    const tr_linear_axis *axis = &scale->axes[rows];
    tr_scale along = *scale;
    if (axis->step != 0) {
        along.axes[!rows] = (tr_linear_axis){0};
        along.x = along.y = fabs(axis->step);
        memcpy(along.unit, axis->unit, sizeof along.unit);
    }
    return along;
}

double tr_scale_position(const tr_scale *scale, bool rows, double index)
{
    const tr_linear_axis *axis = &scale->axes[rows];
    return axis->step != 0 ? axis->origin + axis->step * index
                           : index * (rows ? scale->y : scale->x);
}

static const char *usual_spelling(const char *unit)
{
    static const char *const spellings[][2] = {
        {"\u00b5m", "um"},        {"\u03bcm", "um"},
        {"\xb5m", "um"},          {"micron", "um"},
        {"microns", "um"},        {"micrometer", "um"},
        {"micrometre", "um"},     {"nanometer", "nm"},
        {"nanometre", "nm"},      {"millimeter", "mm"},
        {"millimetre", "mm"},     {"centimeter", "cm"},
        {"centimetre", "cm"},     {"meter", "m"},
        {"metre", "m"},           {"inches", "inch"},
        {"\u00c5", "angstrom"},   {"\u212b", "angstrom"},
        {"\u00b0", "deg"},        {"pixel", ""},
        {"pixels", ""},           {"px", ""},
        {"angstrom", "angstrom"}, {"angstroms", "angstrom"},
    };
    for (size_t i = 0; i < TR_COUNT(spellings); i++)
        if (strcasecmp(unit, spellings[i][0]) == 0)
            return spellings[i][1];
    return unit;
}

bool tr_scale_set(tr_scale *scale, double x, double y, const char *unit)
{
    unit = usual_spelling(unit);
    const size_t length = strspn(unit, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (!(x > 0 && y > 0 && isfinite(x) && isfinite(y)) || length == 0 || unit[length] != '\0' ||
        length >= sizeof scale->unit)
        return false;
    tr_scale made = {.x = x, .y = y};
    memcpy(made.unit, unit, length);
    *scale = made;
    return true;
}

const char *tr_scale_set_declared(tr_scale *scale, double x, const char *x_unit, double y,
                                  const char *y_unit)
{
    x_unit = usual_spelling(x_unit);
    if (x == 0 || x_unit[0] == '\0')
        return NULL;
    if (strcmp(x_unit, usual_spelling(y_unit)) != 0)
        return "its width and height have different units";
    if (tr_scale_set(scale, x, y, x_unit))
        return NULL;
    return x > 0 && y > 0 ? "its unit is not a plain word" : "it is not positive";
}

bool tr_scale_parse(tr_scale *scale, const char *text)
{
    char *unit;
    const double size = tr_strtod(text, &unit);
    return tr_scale_set(scale, size, size, unit + strspn(unit, " "));
}
