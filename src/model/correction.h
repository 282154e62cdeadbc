/* A dark frame, a flat field, or both: (v − dark) × mean(flat − dark) / (flat − dark).
 * Reference-counted, and safe to share between threads. */
#pragma once

#include "model/values.h"

#include <pthread.h>

/* {0} for none. The name is for messages and records. */
typedef struct {
    tr_image *image;
    char *name;
} tr_reference_frame;

typedef struct {
    tr_reference_frame dark;
    tr_reference_frame flat;

    /* Private. */
    atomic_uint references;
    pthread_mutex_t lock;
    tr_image *plane;
    tr_values plane_values;
    tr_sites plane_sites;
    bool plane_for_decoded;
} tr_correction;

/* Takes its own references and copies of the names. Either frame may be none, but not both. */
tr_correction *tr_correction_new(tr_reference_frame dark, tr_reference_frame flat, tr_error *error);

/* Both accept NULL. */
tr_correction *tr_correction_ref(tr_correction *correction);
void tr_correction_unref(tr_correction *correction);

/* A reference to an f64 image of each pixel's offset and gain, for correcting an image like `info`
 * whose values are taken that way. The gain is NaN where the divisor is not positive. */
tr_image *tr_correction_plane(tr_correction *correction, const tr_image_info *info,
                              const tr_values *values, tr_error *error);
