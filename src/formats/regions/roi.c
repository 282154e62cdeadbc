#include "formats/regions/roi.h"

#include "base/memory.h"
#include "formats/common/input.h"
#include "formats/regions/roi_layout.h"
#include "model/fill.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SUBTYPE_ELLIPSE = 3,
    SUBTYPE_TURNED_RECT = 5
};

/* An option means nothing in a file from before the version that brought it. */
enum {
    OPTION_SPLINE = 1,
    OPTION_SUBPIXEL = 128
};
enum {
    SPLINES_SINCE = 218,
    SUBPIXEL_POINTS_SINCE = 222,
    SUBPIXEL_BOXES_SINCE = 223
};

static const char *const without_area[POINTS + 1] = {
    [LINE] = "a straight line",
    [FREE_LINE] = "a freehand line",
    [POLYLINE] = "a segmented line",
    [NO_ROI] = "empty",
    [ANGLE] = "an angle",
    [POINTS] = "a point selection",
};

/* ImageJ reaches to 60535 by taking only the last 5000 values as negative. */
static int32_t get_short(const uint8_t *bytes)
{
    const int32_t value = (int32_t)tr_get_be(bytes, 2);
    return value >= 65536 - 5000 ? value - 65536 : value;
}

static float get_float(const uint8_t *bytes)
{
    const uint32_t bits = tr_get_be(bytes, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool get_four_floats(const uint8_t *header, double floats[4], tr_error *error)
{
    for (size_t i = 0; i < 4; i++) {
        floats[i] = get_float(header + AT_FLOATS + 4 * i);
        if (!tr_roi_check_coordinate(floats[i], error))
            return false;
    }
    return true;
}

static bool has_option(const uint8_t *header, uint32_t option, uint32_t since)
{
    return tr_get_be(header + AT_OPTIONS, 2) & option && tr_get_be(header + AT_VERSION, 2) >= since;
}

/* ImageJ measures a box with fractions from its truncated corner, with its size rounded up. */
static bool decode_box(const uint8_t *header, tr_roi *roi, tr_error *error)
{
    const int32_t left = get_short(header + AT_LEFT), top = get_short(header + AT_TOP);
    double box[4] = {left, top, get_short(header + AT_RIGHT) - left,
                     get_short(header + AT_BOTTOM) - top};
    if (has_option(header, OPTION_SUBPIXEL, SUBPIXEL_BOXES_SINCE) &&
        !get_four_floats(header, box, error))
        return false;
    for (size_t i = 0; i < 4; i++)
        box[i] = i < 2 ? trunc(box[i]) : fmax(ceil(box[i]), 1);
    roi->box = (tr_rect){(int32_t)box[0], (int32_t)box[1], (uint32_t)box[2], (uint32_t)box[3]};
    roi->is_oval = header[AT_TYPE] == OVAL;
    const int32_t diameter = get_short(header + AT_CORNER_DIAMETER);
    return roi->is_oval || diameter <= 0 ||
           tr_roi_path_rounded_rect(&roi->path, box, diameter, error);
}

/* All the x, then all the y, from the box's corner; then perhaps both again, as floats from 0. */
static bool decode_points(const tr_input *file, bool subpixel, tr_roi_path *path, tr_error *error)
{
    const uint8_t *header = file->bytes, *shorts = header + HEADER_BYTES;
    const size_t count = tr_get_be(header + AT_POINT_COUNT, 2);
    if (!tr_input_require(file, HEADER_BYTES, count * (subpixel ? 12 : 4), error))
        return false;
    for (size_t i = 0; i < count; i++) {
        double point[2];
        for (size_t axis = 0; axis < 2; axis++) {
            const size_t index = axis * count + i;
            const int32_t corner = get_short(header + (axis ? AT_TOP : AT_LEFT));
            point[axis] = subpixel ? get_float(shorts + 4 * count + 4 * index)
                                   : corner + fmax(get_short(shorts + 2 * index), 0);
        }
        if (!tr_roi_path_add(path, point[0], point[1], error))
            return false;
    }
    tr_roi_path_move_origin(path, false);
    return true;
}

static bool decode_polygon(const tr_input *file, tr_roi *roi, tr_error *error)
{
    const uint8_t *header = file->bytes, type = header[AT_TYPE];
    const bool subpixel = has_option(header, OPTION_SUBPIXEL, SUBPIXEL_POINTS_SINCE);
    if (!decode_points(file, subpixel, &roi->path, error))
        return false;
    const int32_t subtype = type == FREEHAND ? get_short(header + AT_SUBTYPE) : 0;
    if (subtype == SUBTYPE_ELLIPSE || subtype == SUBTYPE_TURNED_RECT) {
        /* ImageJ makes these afresh from their axis, whatever points are stored. */
        roi->path = (tr_roi_path){.points = roi->path.points};
        double axis[4];
        const double parameter = get_float(header + AT_PARAMETER);
        if (!get_four_floats(header, axis, error) ||
            !(subtype == SUBTYPE_ELLIPSE
                  ? tr_roi_path_ellipse(&roi->path, axis, parameter, error)
                  : tr_roi_path_turned_rect(&roi->path, axis, parameter, error)))
            return false;
    }
    if (roi->path.count < 3)
        roi->no_area = "a polygon of fewer than 3 points";
    const tr_roi_length length = type == POLYGON    ? TR_LENGTH_POLYGON
                                 : type == FREEHAND ? TR_LENGTH_FREEHAND
                                 : subpixel         ? TR_LENGTH_NONE
                                                    : TR_LENGTH_TRACED;
    return roi->no_area || !has_option(header, OPTION_SPLINE, SPLINES_SINCE) ||
           tr_roi_path_fit_spline(&roi->path, length, error);
}

static bool decode_composite(const tr_input *file, size_t count, tr_roi *roi, tr_error *error)
{
    float *steps = tr_input_require(file, HEADER_BYTES, 4 * count, error)
                       ? tr_alloc(count, sizeof *steps, error)
                       : NULL;
    for (size_t i = 0; steps && i < count; i++)
        steps[i] = get_float(file->bytes + HEADER_BYTES + 4 * i);
    const bool done = steps && tr_roi_path_steps(&roi->path, steps, count, error);
    free(steps);
    return done;
}

static bool decode_shape(const tr_input *file, tr_roi *roi, tr_error *error)
{
    const uint8_t type = file->bytes[AT_TYPE];
    const size_t step_count = tr_get_be(file->bytes + AT_STEP_COUNT, 4);
    if (type > POINTS || (step_count > 0 && type != RECT))
        return tr_fail(error, TR_ERROR_INPUT, "the ROI is damaged, or of an unknown type (%d)",
                       type);
    if (step_count > 0)
        return decode_composite(file, step_count, roi, error);
    if (type == RECT || type == OVAL)
        return decode_box(file->bytes, roi, error);
    roi->no_area = without_area[type];
    return roi->no_area || decode_polygon(file, roi, error);
}

/* The name is in UTF-16. One that is not valid ends at the fault. */
static bool decode_name(const tr_input *file, tr_roi *roi, tr_error *error)
{
    const size_t second = tr_get_be(file->bytes + AT_SECOND_HEADER, 4);
    if (second == 0)
        return true;
    if (!tr_input_require(file, second, SECOND_AT_NAME_LENGTH + 4, error))
        return false;
    const size_t start = tr_get_be(file->bytes + second + SECOND_AT_NAME, 4);
    size_t left = 2 * (size_t)tr_get_be(file->bytes + second + SECOND_AT_NAME_LENGTH, 4);
    if (start == 0 || left == 0)
        return true;
    size_t room = 2 * left;
    if (tr_input_require(file, start, left, error))
        roi->name = tr_alloc(room + 1, 1, error);
    if (!roi->name)
        return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16BE");
    if ((intptr_t)converter == -1)
        return tr_fail_errno(error, "cannot convert the ROI's name");
    char *from = (char *)file->bytes + start, *to = roi->name;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    return true;
}

bool tr_roi_decode(const uint8_t *bytes, size_t length, tr_roi *roi, tr_error *error)
{
    *roi = (tr_roi){0};
    const tr_input file = tr_input_from_memory(bytes, length);
    if (memcmp(bytes, TR_ROI_SIGNATURE, TR_MIN(length, strlen(TR_ROI_SIGNATURE))) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the file is not an ImageJ ROI");
    if (!tr_input_require(&file, 0, HEADER_BYTES, error) || !decode_shape(&file, roi, error))
        return false;
    /* ImageJ's whole numbers are at the pixels' corners, and ours at their centres. */
    for (size_t i = 0; i < 2 * roi->path.count; i++)
        roi->path.points[i] += roi->path.origin[i % 2] - 0.5;
    roi->path.origin[0] = roi->path.origin[1] = 0;
    return decode_name(&file, roi, error);
}

void tr_roi_clear(tr_roi *roi)
{
    free(roi->name);
    free(roi->path.points);
    *roi = (tr_roi){0};
}

/* Finds the row's first pixel by ImageJ's own test, so that its rounding is kept. */
static bool oval_span(const void *context, int32_t y, int64_t *from, int64_t *to)
{
    const tr_rect *box = context;
    const double a = box->width / 2.0, b = box->height / 2.0, down = y - box->y + 0.5 - b;
    uint32_t low = 0, high = (box->width + 1) / 2;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        const double across = middle + 0.5 - a;
        if (across * across / (a * a) + down * down / (b * b) <= 1)
            high = middle;
        else
            low = middle + 1;
    }
    *from = (int64_t)box->x + low;
    *to = (int64_t)box->x + box->width - low;
    return *from < *to;
}

bool tr_roi_fill(const tr_roi *roi, tr_rect bounds, tr_region *region, tr_error *error)
{
    const tr_polygon polygon = {roi->path.points, roi->path.count, .owns_bottom_right = true};
    if (polygon.count > 0)
        return tr_fill_polygon(&polygon, bounds, region, error);
    if (roi->is_oval)
        return tr_fill_spans(oval_span, &roi->box, roi->box, bounds, region, error);
    tr_fill_rect(roi->box, bounds, region);
    return true;
}
