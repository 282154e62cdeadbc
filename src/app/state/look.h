/* What the picture is made of: the measured values, the contrast, and what a pass over the image
 * has found. Slow work is done on another thread. Nothing here changes a measured number.
 *
 * Read the fields freely, and change them only through the functions. Signal: changed */
#pragma once

#include "app/state/session.h"
#include "render/display.h"
#include "render/standouts.h"

G_DECLARE_FINAL_TYPE(TrLook, tr_look, TR, LOOK, GObject)

struct _TrLook {
    GObject parent;
    TrSession *session;
    tr_picture picture; /* its image is NULL until one is open */
    bool exact;         /* false while the picture lacks a correction that was asked for */
    tr_display display;
    bool automatic; /* the contrast was not set by hand */
    bool log_histogram;
    tr_standouts *standouts; /* or NULL */

    /* Private: what the picture was made for, and the work under way. */
    tr_values values;
    tr_correction *correction;
    bool zoomed_out;
    bool stretch_due;
    struct tr_look_job *job;
};

TrLook *tr_look_new(TrSession *session);

/* Does nothing unless both are finite and black < white. */
void tr_look_set_contrast(TrLook *look, double black, double white);
void tr_look_stretch(TrLook *look);
void tr_look_set_map(TrLook *look, tr_colour_map map);
void tr_look_set_mark_clipped(TrLook *look, bool marked);
void tr_look_set_log_histogram(TrLook *look, bool logarithmic);

/* The standouts are sought only once the screen has too few pixels for the image. */
void tr_look_set_zoomed_out(TrLook *look, bool zoomed_out);
