/* What a measurement gave: immutable once the evaluator returns it, and reference-counted. */
#pragma once

#include "model/arguments.h"
#include "model/device_info.h"
#include "model/image.h"
#include "model/region.h"
#include "model/shape.h"
#include "model/table.h"
#include "model/timing.h"

/* In place of a region's index, for what concerns them all. */
#define TR_ALL_REGIONS UINT32_MAX

typedef struct {
    uint32_t region; /* an index into the result's regions */
    char *text;
} tr_warning;

typedef enum {
    TR_CURVE_LINE,
    TR_CURVE_DOTS,
    TR_CURVE_FIT, /* a line that belongs to the dots before it */
} tr_curve_kind;

/* A curve of the operation's chart. It is only drawn, and no part of the table. */
typedef struct {
    uint32_t region;
    const char *name; /* a literal, or NULL */
    tr_curve_kind kind;
    size_t count;
    tr_point *points;
} tr_result_curve;

typedef struct tr_result {
    const char *command;    /* the operation's name; static */
    tr_arguments arguments; /* as it ran: for one region, with the defaults that the pixels chose */
    tr_scale scale;         /* the user's, or else the image's own; it may be unset */
    char unit[TR_VALUE_UNIT_SIZE]; /* of the values; empty if they have none */
    bool is_estimate;    /* they are a luminance that rests on a camera's exposure alone */
    tr_rect box;         /* the smallest that holds all the regions' pixels */
    tr_regions *regions; /* NULL unless they have names to be told apart by */
    tr_table table;
    tr_device_info device;
    tr_timing timing;
    uint64_t image_id;
    uint64_t saturated; /* how many of the measured pixels are, over all regions */
    bool fails_limits;  /* a row does */
    size_t warning_count;
    tr_warning *warnings;
    /* In a table of one row, the reason for each column's empty cell: a literal, or NULL. */
    const char *why_empty[TR_MAX_COLUMNS];
    /* One pass gives both axes: this is the rows of a profile by columns, and the reverse. Owned by
     * this result; NULL for other measurements, and in the companion itself. It has no column
     * `roi`. */
    struct tr_result *companion;
    /* For one spot that is to be drawn: a u8 image of its bounding box, 1 inside the spot and 0
     * outside. Owned by this result. */
    tr_image *mask;
    /* What an operation such as `combine` has made: one channel. Owned by this result. */
    tr_image *image;
    /* For the glare of one region, if it is to be drawn: the pixels of each source, named by its
     * number from 1, in the order of the rows of --sources. A source's pixels include those of its
     * peaks. Both are owned by this result. */
    tr_regions *sources;
    tr_point *source_centres;
    size_t curve_count;
    tr_result_curve *curves;
    atomic_uint references;
} tr_result;

/* An empty result with one reference. */
tr_result *tr_result_new(const char *command, tr_error *error);

/* The same, with the command, the scale, the unit, the regions and the device of another. */
tr_result *tr_result_new_blank(const tr_result *model, tr_error *error);

/* The same, with its arguments, times and warnings too. */
tr_result *tr_result_new_like(const tr_result *model, tr_error *error);

/* Both accept NULL, and may be called from any thread. */
tr_result *tr_result_ref(tr_result *result);
void tr_result_unref(tr_result *result);

/* Adds a warning for all regions, or for one. If memory runs out, the table says so. */
void tr_result_warn(tr_result *result, const char *format, ...) TR_PRINTF(2);
void tr_result_warn_of(tr_result *result, uint32_t region, const char *format, ...) TR_PRINTF(3);

/* Adds the warnings of a result that has the same regions, or none. */
void tr_result_copy_warnings(tr_result *result, const tr_result *from);

/* Adds a curve, and gives its points to fill in. If memory runs out, that is NULL and the table
 * says so. */
tr_point *tr_result_add_curve(tr_result *result, const char *name, tr_curve_kind kind,
                              size_t count);

/* Copies the curves of a result that is of one region. */
void tr_result_copy_curves(tr_result *result, uint32_t region, const tr_result *part);

/* Adds the warnings of the file that an image came from, each after `prefix`. */
void tr_result_warn_of_file(tr_result *result, const char *prefix, const tr_image_info *info);

/* The name of the region that warning number `index` is about, or NULL. */
const char *tr_result_warning_region(const tr_result *result, size_t index);

/* Appends warning number `index` as users read it, after its region's name if it has one. */
void tr_result_print_warning(const tr_result *result, size_t index, tr_text *out);
