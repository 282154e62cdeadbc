/* The numbers of a text file, and the steps that make images of them. */
#pragma once

#include "formats/format.h"
#include "formats/text/layout.h"

#define TR_AS_STORED_ADVICE "--as-stored measures every number as a pixel"

typedef struct {
    double *values; /* frame after frame, without padding; for the owner to free */
    size_t width;
    size_t height;
    size_t frames;
    size_t preamble;    /* how many bytes of the text come before the values */
    tr_image_info info; /* the steps give it only notes and a scale */
    char warning[512];
} tr_matrix;

/* Adds to the warning, and to the notes. */
void tr_matrix_warn(tr_matrix *matrix, const char *format, ...) TR_PRINTF(2);

/* The distance between `count` values, if they are evenly spaced as far as a few printed digits can
 * show; otherwise 0. */
double tr_even_step(const double *values, size_t count, size_t stride);

/* Sets the scale if both steps are known and both headings end in one unit of length, as "x (mm)"
 * and "y_mm" do. */
void tr_matrix_set_scale(tr_matrix *matrix, double x_step, tr_span x_heading, double y_step,
                         tr_span y_heading);

/* esri.c: an ESRI ASCII grid. tr_find_esri_header() gives its start, or NULL in other text.
 * tr_read_esri_grid() fills a zeroed matrix, and writes over the text. */
char *tr_find_esri_header(char *text);
bool tr_read_esri_grid(char *header, bool skip_no_data, tr_matrix *matrix, tr_progress *progress,
                       tr_error *error);

/* Each of these leaves a matrix of another kind alone, and fails on one that is ambiguous. */

/* points.c: makes an image of a list of `x y value`, and then sets `arranged`. */
bool tr_arrange_points(tr_matrix *matrix, const tr_text_layout *layout, bool *arranged,
                       tr_error *error);

/* frames.c: splits the rows into the frames that blank lines or comments set apart. */
bool tr_split_frames(tr_matrix *matrix, const tr_text_layout *layout, tr_error *error);

/* positions.c: takes away a first row and a first column that hold positions. */
bool tr_strip_positions(tr_matrix *matrix, const tr_text_layout *layout, tr_error *error);
