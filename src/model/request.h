/* What to measure, and where. A plain value: copy it freely. {0} is the column profile of the
 * whole image on the automatic device. */
#pragma once

#include "model/correction.h"
#include "model/rect.h"
#include "model/scale.h"
#include "model/shape.h"
#include "model/values.h"

#define TR_DEVICE_ID_SIZE 16

typedef enum {
    TR_OP_PROFILE,
    TR_OP_STATS,
    TR_OP_HISTOGRAM,
    TR_OP_ANY,
    TR_OP_SPOT,
    TR_OP_NORMAL,
    TR_OP_PEAKS,
    TR_OP_MEASURE,
    TR_OP_CURSORS,
    TR_OP_SPECTRUM,
    TR_OP_BEAM,
    TR_OP_UNIFORMITY,
    TR_OP_COUNT,
} tr_op;

/* Whether it takes a profile, and works only on that curve. */
static inline bool tr_op_reads_profile(tr_op op)
{
    return op >= TR_OP_PEAKS && op <= TR_OP_SPECTRUM;
}

typedef enum {
    TR_AXIS_DEFAULT, /* columns for a profile, the whole region for a normal */
    TR_AXIS_COLUMNS,
    TR_AXIS_ROWS,
    TR_AXIS_FRAMES, /* one row for this frame, which a caller gathers over a stack */
} tr_axis;

typedef enum {
    TR_SURFACE_AUTO, /* a map if the image is in colour, heights if it is grey */
    TR_SURFACE_MAP,
    TR_SURFACE_HEIGHT,
} tr_surface;

/* Indexed by the enums, and ending in NULL. */
extern const char *const tr_axis_names[];
extern const char *const tr_surface_names[];

typedef struct {
    tr_surface surface;
    bool green_down;
    bool rebuild_z;
    bool has_height_scale; /* otherwise 1, or 1/257 for 16-bit samples */
    double height_scale;
} tr_normal_options;

#define TR_MAX_BINS (UINT32_C(1) << 20)

typedef struct {
    uint32_t bins;  /* 0 for 256, or for as many of a whole width as integers need */
    bool has_range; /* otherwise from the minimum to the maximum */
    double low, high;
} tr_histogram_options;

typedef struct {
    bool has_start; /* otherwise the brightest pixel */
    int32_t x, y;
    bool wants_mask; /* see tr_result */
} tr_spot_options;

typedef struct {
    bool dips;
    bool has_prominence; /* otherwise whatever stands out of the noise */
    double prominence;
    bool has_cursors; /* otherwise the profile's ends */
    double cursors[2];
    bool periods; /* a spectrum gives only its strongest periods */
    bool on_rows; /* the window's choice of profile, which it turns into `axis` */
} tr_curve_options;

typedef struct {
    tr_op op;
    tr_axis axis;
    tr_rect region; /* empty for the whole image */
    tr_shape shape; /* of a profile; it sees only the region, and has no axis */
    tr_values values;
    tr_correction *correction; /* or NULL. Borrowed, except in a result, which holds a reference */
    tr_scale scale;            /* unset for the image's own */
    bool spread;               /* a profile also gives min, max and sd */
    bool has_above;            /* otherwise 0 for `any`, and halfway up the values for a spot */
    double above;
    tr_histogram_options histogram;
    tr_spot_options spot;
    tr_normal_options normal;
    tr_curve_options curve;
    char device[TR_DEVICE_ID_SIZE]; /* an id, "gpu", "cpu" or "host"; empty or "auto" for either */
} tr_request;
