#include "model/transfer.h"

#include "base/memory.h"

#include <math.h>

/* ITU-R BT.709's camera curve, with the constants of ITU-T H.273 that make its two parts meet. */
static double decode_bt709(double encoded)
{
    const double alpha = 1.099296826809442, beta = 0.018053968510807;
    return encoded < 4.5 * beta ? encoded / 4.5 : pow((encoded + alpha - 1) / alpha, 1 / 0.45);
}

/* SMPTE ST 2084, where 1 is 10,000 cd/m². It is not defined beyond that. */
static double decode_pq(double encoded)
{
    const double m1 = 2610.0 / 16384, m2 = 2523.0 / 32;
    const double c1 = 107.0 / 128, c2 = 2413.0 / 128, c3 = 2392.0 / 128;
    const double root = pow(fmin(encoded, 1), 1 / m2);
    return pow(fmax(root - c1, 0) / (c2 - c3 * root), 1 / m1);
}

/* ITU-R BT.2100's hybrid log-gamma, back to the light of the scene. */
static double decode_hlg(double encoded)
{
    const double a = 0.17883277, b = 0.28466892, c = 0.55991073;
    return encoded <= 0.5 ? encoded * encoded / 3 : (exp((encoded - c) / a) + b) / 12;
}

static double decode_level(const tr_transfer *transfer, double encoded)
{
    switch (transfer->curve) {
    case TR_CURVE_POWER:
        return pow(encoded, transfer->gamma);
    case TR_CURVE_BT709:
        return decode_bt709(encoded);
    case TR_CURVE_PQ:
        return decode_pq(encoded);
    case TR_CURVE_HLG:
        return decode_hlg(encoded);
    default:
        return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
    }
}

double tr_transfer_decode(const tr_transfer *transfer, double full_scale, double sample)
{
    const double encoded =
        transfer->narrow_range ? (sample * 256 / (full_scale + 1) - 16) / 219 : sample / full_scale;
    /* The curve is mirrored below black, so that noise there still averages to nothing. */
    return copysign(decode_level(transfer, fabs(encoded)), encoded);
}

/* Every curve rises, so one bisection inverts them all. */
double tr_transfer_encode(const tr_transfer *transfer, double full_scale, double light)
{
    double low = -16 * full_scale, high = 16 * full_scale;
    for (int step = 0; step < 56; step++) {
        const double middle = (low + high) / 2;
        if (tr_transfer_decode(transfer, full_scale, middle) < light)
            low = middle;
        else
            high = middle;
    }
    return high;
}

double *tr_transfer_table_new(const tr_transfer *transfer, double full_scale, tr_error *error)
{
    double *table = tr_alloc(TR_TRANSFER_TABLE_SIZE, sizeof *table, error);
    for (uint32_t sample = 0; table && sample < TR_TRANSFER_TABLE_SIZE; sample++)
        table[sample] = tr_transfer_decode(transfer, full_scale, sample);
    return table;
}
