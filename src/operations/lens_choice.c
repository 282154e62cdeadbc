#include "operations/lens_choice.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define USUAL_FISHEYE_DEGREES 180

/* The words are in the order of tr_projection. */
const tr_parameter tr_parameter_projection = {
    .name = "projection",
    .kind = TR_PARAMETER_CHOICE,
    .value = "equidistant|equisolid|orthographic|stereographic|perspective",
    .help = "the lens's projection (that of the file's VIEW line)",
};

const tr_parameter tr_parameter_fov = {
    .name = "fov",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "DEG",
    .help = "the angle across the image's width, or across --circle (the VIEW line's, or 180 for a "
            "fisheye)",
    .expected = "an angle from 0.001 to 360 degrees",
    .low = 0.001,
    .high = 360,
};

/* What a VIEW line says, in Radiance's terms. */
typedef struct {
    char type;                   /* the letter after -vt, or 0 without a VIEW line */
    double horizontal, vertical; /* full angles, in degrees */
    double shift, lift;          /* of the image's middle, in its widths and heights */
} view;

/* A number that cannot be read is NaN. */
static view parse_view(const char *options)
{
    view parsed = {options[0] ? 'v' : 0, 45, 45, 0, 0};
    for (const char *at = options; (at = strstr(at, "-v")); at += 2) {
        if (at > options && !isspace((uint8_t)at[-1]))
            continue;
        if (at[2] == 't')
            parsed.type = (char)(isalpha((uint8_t)at[3]) ? at[3] : '?');
        double *number = at[2] == 'h'   ? &parsed.horizontal
                         : at[2] == 'v' ? &parsed.vertical
                         : at[2] == 's' ? &parsed.shift
                         : at[2] == 'l' ? &parsed.lift
                                        : NULL;
        if (!number || (at[3] && !isspace((uint8_t)at[3])))
            continue;
        char *end;
        *number = tr_strtod(at + 3, &end);
        if (end == at + 3 || (*end && !isspace((uint8_t)*end)))
            *number = NAN;
    }
    return parsed;
}

static bool projection_of(char type, tr_projection *projection)
{
    /* Radiance has no equisolid view. */
    static const char letters[] = {[TR_PROJECTION_EQUIDISTANT] = 'a',
                                   [TR_PROJECTION_ORTHOGRAPHIC] = 'h',
                                   [TR_PROJECTION_STEREOGRAPHIC] = 's',
                                   [TR_PROJECTION_PERSPECTIVE] = 'v'};
    const char *found = type ? memchr(letters, type, sizeof letters) : NULL;
    *projection = found ? (tr_projection)(found - letters) : TR_PROJECTION_PERSPECTIVE;
    return found != NULL;
}

/* How many focal lengths a full angle spans; NaN if the projection cannot show it. */
static double span_of(tr_projection projection, double degrees)
{
    return degrees >= tr_parameter_fov.low ? 2 * tr_lens_distance(projection, degrees / 360 * M_PI)
                                           : NAN;
}

static const char *widest(tr_projection projection)
{
    return projection == TR_PROJECTION_PERSPECTIVE    ? "a perspective view is under 180° wide"
           : projection == TR_PROJECTION_ORTHOGRAPHIC ? "an orthographic view is at most 180° wide"
           : projection == TR_PROJECTION_STEREOGRAPHIC ? "a stereographic view is under 360° wide"
                                                       : "a fisheye is at most 360° wide";
}

bool tr_check_lens_arguments(const tr_arguments *arguments, tr_error *error)
{
    const tr_projection projection =
        (tr_projection)tr_number(arguments, &tr_parameter_projection, TR_PROJECTION_EQUIDISTANT);
    return !isnan(span_of(projection, tr_number(arguments, &tr_parameter_fov, 1))) ||
           tr_fail(error, TR_ERROR_USAGE, "--fov: %s", widest(projection));
}

/* Leaves the type 0 if the line is of no use for the chosen projection. */
static bool choose_projection(const tr_arguments *arguments, view *line, tr_projection *chosen,
                              tr_error *error)
{
    tr_projection own;
    const bool known = projection_of(line->type, &own);
    *chosen = (tr_projection)tr_number(arguments, &tr_parameter_projection, own);
    if (!known && !tr_given(arguments, &tr_parameter_projection))
        return tr_fail(error, TR_ERROR_INPUT,
                       "its projection is unknown, since %s; give --projection equidistant, "
                       "equisolid, orthographic, stereographic or perspective, and --fov DEG",
                       line->type ? "its VIEW line is neither a fisheye's nor a perspective"
                                  : "it has no VIEW line that counts");
    /* Programs that merge a fisheye's photographs write the angles of an ordinary lens. */
    if (!known || (own == TR_PROJECTION_PERSPECTIVE) != (*chosen == TR_PROJECTION_PERSPECTIVE))
        *line = (view){.horizontal = USUAL_FISHEYE_DEGREES};
    return line->type || *chosen != TR_PROJECTION_PERSPECTIVE ||
           tr_given(arguments, &tr_parameter_fov) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its field of view is unknown; give the angle across its width with --fov DEG");
}

bool tr_choose_lens(const tr_arguments *arguments, const tr_image_info *info, tr_lens *lens,
                    tr_error *error)
{
    view line = parse_view(info->view);
    tr_projection projection;
    if (!choose_projection(arguments, &line, &projection, error))
        return false;
    const bool has_fov = tr_given(arguments, &tr_parameter_fov);
    const double span =
        span_of(projection, tr_number(arguments, &tr_parameter_fov, line.horizontal));
    const tr_arguments circle = tr_arguments_of(arguments, "circle");
    if (circle.count > 0 && projection != TR_PROJECTION_PERSPECTIVE) {
        const double *numbers = circle.items[0]->numbers, step = span / (2 * numbers[2]);
        *lens = (tr_lens){projection, numbers[0], numbers[1], step, step, numbers[2]};
    } else {
        *lens = (tr_lens){projection,
                          info->width * (0.5 - line.shift) - 0.5,
                          info->height * (0.5 + line.lift) - 0.5,
                          span / info->width,
                          line.type && !has_fov ? span_of(projection, line.vertical) / info->height
                                                : span / info->width,
                          INFINITY};
    }
    if (!(fabs(line.shift) + fabs(line.lift) < 1e3))
        return tr_fail(error, TR_ERROR_INPUT, "its VIEW line has no usable -vs or -vl");
    return isfinite(lens->step_x + lens->step_y) ||
           tr_fail(error, TR_ERROR_INPUT, "%s do not fit: %s; give %s",
                   has_fov ? "--fov and its VIEW line" : "the angles of its VIEW line",
                   widest(projection), has_fov ? "--projection too" : "--fov DEG");
}
