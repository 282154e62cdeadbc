/* All that a false-colour picture of one frame shows, ready to be drawn. It does not hold the
 * image, and its size does not depend on the image's. */
#pragma once

#include "analysis/evaluator.h"
#include "analysis/regions.h"
#include "numerics/series.h"
#include "render/contours.h"

/* The room for the image, in the units of a page, and the pixels that are rendered for each. */
#define TR_FALSE_COLOUR_WIDTH 600.0
#define TR_FALSE_COLOUR_HEIGHT 480.0
#define TR_FALSE_COLOUR_DOTS 2

/* Each list ends in NULL. */
extern const tr_parameter *const tr_false_colour_parameters[]; /* map, range, contours */
extern const tr_parameter *const tr_legend_scale_parameters[]; /* log, no-log */

/* Refuses those that contradict each other, as TR_ERROR_USAGE. */
bool tr_check_false_colour(const tr_arguments *arguments, tr_error *error);

typedef struct {
    tr_display display; /* its range counts only if black is below white */
    bool chooses_scale; /* otherwise a declared luminance is logarithmic, and nothing else */
    tr_ticks contours;
} tr_false_colour_style;

tr_false_colour_style tr_false_colour_style_of(const tr_arguments *arguments);

typedef struct {
    tr_display display;
    tr_viewport viewport; /* the whole image; contours are in its coordinates */
    tr_point size;        /* on the page, where a very thin image is widened */
    uint32_t *pixels;     /* size × TR_FALSE_COLOUR_DOTS, as tr_render() gives them */
    tr_extent values;     /* the lowest and the highest; NaN if there is none */
    bool has_skipped, has_clipped;
    tr_ticks levels;
    tr_contours contours;
    tr_region_set *regions; /* NULL for the whole image */
    tr_result *stats;       /* a row for each region; it has the unit and the warnings */
    tr_result *glare;       /* NULL unless the analysis measures it */
    tr_arguments lines;     /* the first --line along which the analysis takes a profile, if any */
} tr_false_colour;

/* The values and the regions are those that the analysis shares, or else its first measurement's.
 * Its files must be loaded. `device` is as in tr_evaluation. This may take seconds. */
tr_false_colour *tr_false_colour_new(tr_evaluator *evaluator, const char *device, tr_image *image,
                                     const tr_analysis *analysis,
                                     const tr_false_colour_style *style, tr_error *error);

/* Accepts NULL. */
void tr_false_colour_free(tr_false_colour *picture);
