/* A function that a file declares from its stored samples to their values, such as a calibration.
 * The format puts it in the frame and delivers the stored samples; the source layer applies it. */
#pragma once

#include "model/image.h"

#define TR_MAPPING_COEFFICIENTS 5

typedef double (*tr_mapping_function)(const double *coefficients, double x);

/* value = function(coefficients, sample + shift) / divisor, for every sample. {0} means none. */
typedef struct {
    tr_mapping_function function;
    double coefficients[TR_MAPPING_COEFFICIENTS];
    double shift;
    double divisor;    /* 0 for none. With it, a rational factor costs only one rounding. */
    bool clip_at_zero; /* negative values become 0 */
    const char *note;  /* a static string, as "ImageJ's calibration (Rodbard) applied" */
    char unit[TR_VALUE_UNIT_SIZE];
} tr_mapping;

/* c[0] + c[1] x + c[2] x² + …, which also serves for a scale and an offset. It is the one function
 * under which integers can stay integers. */
double tr_polynomial(const double *coefficients, double x);

/* Turns the description of the stored samples into that of their values. */
void tr_mapping_describe(const tr_mapping *mapping, tr_image_info *info);

/* Replaces `count` stored samples with their values, of the type that tr_mapping_describe() chose.
 * That type is never smaller, and `samples` must have room for it. */
void tr_mapping_apply(const tr_mapping *mapping, tr_sample stored, tr_sample mapped, void *samples,
                      size_t count);
