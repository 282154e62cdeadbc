/* The curve by which unsigned integer samples encode light. */
#pragma once

#include "base/error.h"

typedef enum {
    TR_CURVE_UNDECLARED, /* taken for sRGB */
    TR_CURVE_NONE,       /* the samples are linear values in a unit of their own, not 0…1 */
    TR_CURVE_SRGB,
    TR_CURVE_POWER,
    TR_CURVE_BT709,
    TR_CURVE_PQ,
    TR_CURVE_HLG,
    TR_CURVE_UNKNOWN, /* declared, but damaged or none of the above */
} tr_curve;

typedef struct {
    tr_curve curve;
    double gamma;      /* of a power: light is the encoded value raised to this */
    bool narrow_range; /* as in video, where 8 bits have black at 16 and white at 235 */
} tr_transfer;

static inline bool tr_transfer_equal(const tr_transfer *a, const tr_transfer *b)
{
    return a->curve == b->curve && a->gamma == b->gamma && a->narrow_range == b->narrow_range;
}

/* The light that a sample stands for, from 0 at black to 1 at white. */
double tr_transfer_decode(const tr_transfer *transfer, double full_scale, double sample);

/* The inverse, which is far slower. The sample is not rounded. */
double tr_transfer_encode(const tr_transfer *transfer, double full_scale, double light);

/* The light of every 16-bit sample, for the caller to free. */
#define TR_TRANSFER_TABLE_SIZE 65536
double *tr_transfer_table_new(const tr_transfer *transfer, double full_scale, tr_error *error);
