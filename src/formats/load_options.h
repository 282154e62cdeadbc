/* What the user can say about how a file is read. */
#pragma once

#include "base/error.h"
#include "model/axes.h"
#include "model/mosaic.h"

#include <stdint.h>

/* A headerless dump. A width of 0 means that the file is not one. */
typedef struct {
    uint32_t width;
    uint32_t height;
    char type[8]; /* "u8", "u16le", "f32be", … */
    uint64_t offset;
} tr_raw_layout;

typedef enum {
    TR_NO_DATA_OF_FILE,
    TR_NO_DATA_NONE,
    TR_NO_DATA_GIVEN, /* one value, in place of the file's */
} tr_no_data_choice;

/* How a camera is to run. What is 0 or empty stays as the camera has it. */
typedef struct {
    double exposure_s;
    bool has_gain;
    double gain;
    double rate;
    uint32_t width, height;
    char format[24];
    uint32_t frame_count; /* how many frames it has where it stands for a file; at least 1 */
} tr_camera_settings;

typedef struct {
    bool as_stored; /* do not turn, invert or calibrate */
    tr_raw_layout raw;
    char dataset[512]; /* which image of an HDF5 or OpenEXR file; empty for its main one */
    tr_mosaic mosaic;  /* of the image as it is displayed, in place of what the file declares */
    tr_no_data_choice no_data;
    double no_data_value;
    tr_plane plane; /* the frames are then those that it leaves, counted from 0 */
    bool as_light;  /* a raw photo is developed; see tr_develop() */
    bool as_colour; /* a FITS cube of three planes is one colour frame */
    tr_camera_settings camera;
} tr_load_options;

/* Bare samples come without axes, unless a plane is to be found by them. */
static inline bool tr_wants_axes(const tr_load_options *options)
{
    return !options->as_stored || tr_plane_is_set(&options->plane);
}

/* Whether the no-data value that a file declares is applied. */
static inline bool tr_takes_declared_no_data(const tr_load_options *options)
{
    return !options->as_stored && options->no_data == TR_NO_DATA_OF_FILE;
}

/* Parses "WxH:TYPE[:OFFSET]". */
bool tr_raw_layout_parse(const char *text, tr_raw_layout *layout, tr_error *error);
