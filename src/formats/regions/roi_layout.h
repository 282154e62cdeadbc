/* A .roi file is big-endian: a header of 64 bytes, the points, and a second header with the name.
 */
#pragma once

enum {
    AT_VERSION = 4,
    AT_TYPE = 6,
    AT_TOP = 8,
    AT_LEFT = 10,
    AT_BOTTOM = 12,
    AT_RIGHT = 14,
    AT_POINT_COUNT = 16,
    AT_FLOATS = 18, /* four: a box, or an axis */
    AT_STEP_COUNT = 36,
    AT_SUBTYPE = 48,
    AT_OPTIONS = 50,
    AT_PARAMETER = 52, /* an ellipse's aspect, or a turned rectangle's width */
    AT_CORNER_DIAMETER = 54,
    AT_SECOND_HEADER = 60,
    HEADER_BYTES = 64,
    SECOND_AT_NAME = 16,
    SECOND_AT_NAME_LENGTH = 20,
};

enum {
    POLYGON,
    RECT,
    OVAL,
    LINE,
    FREE_LINE,
    POLYLINE,
    NO_ROI,
    FREEHAND,
    TRACED,
    ANGLE,
    POINTS
};
