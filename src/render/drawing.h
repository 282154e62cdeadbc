/* Pictures and reports as files. They are drawn with cairo and Pango, so the command line gets them
 * from the module `drawing`; the window links the same table. */
#pragma once

#include "render/false_colour.h"
#include "sources/stamp.h"

#define TR_PICTURE_SUFFIXES "png svg pdf"
#define TR_REPORT_SUFFIXES "pdf html htm"

/* Gathers the frames of an analysis for a report, in memory that does not grow with their tables.
 */
typedef struct tr_reporter tr_reporter;

typedef struct {
    const char *path; /* NULL for an image that is in no file */
    tr_stamp stamp;   /* of the file, from before it was read */
    uint32_t frame, frame_count;
    tr_result *const *results; /* or NULL; one for each measurement, NULL if that accumulates */
    const char *failure;       /* why there are none; NULL if it went into a result of all frames */
} tr_reported_frame;

typedef struct {
    /* Whether a drawing may take the place of what `path` leads to: nothing, an empty file, a pipe,
     * a device, or another of our drawings. */
    bool (*may_replace)(const char *path);

    /* Appends the PNG, SVG or PDF file that the ending of `name` asks for. */
    bool (*write_picture)(const tr_false_colour *picture, const char *title, const char *name,
                          tr_text *out, tr_error *error);

    /* The analysis must outlive the reporter. Its path and the argument of --calibrate that gave
     * its factor may be NULL. */
    tr_reporter *(*reporter_new)(const tr_analysis *analysis, const char *path,
                                 const tr_argument *calibration);
    void (*add_frame)(tr_reporter *reporter, const tr_reported_frame *frame);

    /* After all frames: the result of measurement number `index`, which accumulates them. */
    void (*add_accumulated)(tr_reporter *reporter, uint32_t index, tr_result *result);

    /* Lists a file that went into such a result, though none of its frames was added. */
    void (*add_file)(tr_reporter *reporter, const char *path, tr_stamp stamp);

    /* For a frame that has been added. It takes the picture over. */
    void (*add_picture)(tr_reporter *reporter, const tr_reported_frame *frame,
                        tr_false_colour *picture);

    /* Appends the PDF or HTML file that the ending of `name` asks for. It reads each input for its
     * checksum, and fails if one has changed since it was measured. */
    bool (*write_report)(tr_reporter *reporter, const char *name, tr_text *out, tr_error *error);
    void (*reporter_free)(tr_reporter *reporter);
} tr_drawing;

/* Only the window may name this. */
extern const tr_drawing tr_linked_drawing;
