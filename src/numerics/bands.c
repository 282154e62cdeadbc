#include "numerics/bands.h"

#include "base/memory.h"
#include "numerics/shoulders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The width of a band that is added to a curve without any, as a share of the curve's length. */
#define LONE_WIDTH 0.05

static bool insert(tr_bands *bands, size_t index, tr_band band, tr_error *error)
{
    if (!tr_grow(&bands->items, bands->count, sizeof band, error))
        return false;
    memmove(bands->items + index + 1, bands->items + index, (bands->count++ - index) * sizeof band);
    bands->items[index] = band;
    return true;
}

static tr_band without_top(const tr_trace *curve, tr_band_kind kind, double position, double width)
{
    size_t top = tr_trace_count_before(curve, position);
    top -= top > 0 && position - curve->x[top - 1] < curve->x[top] - position;
    return (tr_band){
        .peak = {top, position, curve->y[top], 0, NAN, NAN, NAN}, .kind = kind, .width = width};
}

static bool add_shoulders(const tr_trace *curve, double noise, const tr_peak *before,
                          const tr_peak *after, tr_bands *bands, tr_error *error)
{
    tr_shoulder shoulders[TR_MAX_SHOULDERS];
    const size_t count = tr_find_shoulders(curve, noise, before, after, shoulders);
    for (size_t i = 0; i < count; i++)
        if (!insert(bands, bands->count,
                    without_top(curve, TR_BAND_SHOULDER, shoulders[i].position, shoulders[i].width),
                    error))
            return false;
    return true;
}

bool tr_find_bands(const tr_trace *curve, double least, tr_bands *bands, tr_error *error)
{
    size_t count;
    tr_peak *peaks = tr_find_peaks(curve, least, &count, error);
    double *scratch = peaks ? tr_alloc(curve->count, sizeof *scratch, error) : NULL;
    bool done = scratch != NULL;
    const bool with_shoulders = done && isnan(least) && count > 0;
    const double noise = with_shoulders ? tr_trace_noise(curve, 0, curve->count, scratch) : 0;
    for (size_t i = 0; done && i <= count; i++) {
        const tr_peak *peak = i < count ? &peaks[i] : NULL;
        if (with_shoulders)
            done = add_shoulders(curve, noise, i ? &peaks[i - 1] : NULL, peak, bands, error);
        if (done && peak)
            done = insert(bands, bands->count,
                          (tr_band){.peak = *peak, .width = peak->right - peak->left}, error);
    }
    free(scratch);
    free(peaks);
    return done;
}

static double distance(const tr_band *band, double position)
{
    return fabs(band->peak.position - position);
}

static tr_band *nearest(const tr_bands *bands, double position)
{
    tr_band *best = NULL;
    for (size_t i = 0; i < bands->count; i++)
        if (!best || distance(&bands->items[i], position) < distance(best, position))
            best = &bands->items[i];
    return best;
}

static bool covers(const tr_trace *curve, const tr_band *band, double position)
{
    return band && distance(band, position) <= fmax(band->width / 2, curve->step);
}

static void drop(tr_bands *bands, tr_band *band)
{
    memmove(band, band + 1, (size_t)(bands->items + --bands->count - band) * sizeof *band);
}

/* A shoulder's area goes back to its peak. That of a peak, which may be dust, goes to no other. */
bool tr_remove_band(const tr_trace *curve, tr_bands *bands, double position)
{
    tr_band *band = nearest(bands, position);
    if (!covers(curve, band, position))
        return false;
    if (band->kind == TR_BAND_PEAK)
        band->removed = true;
    else
        drop(bands, band);
    return true;
}

bool tr_add_band(const tr_trace *curve, tr_bands *bands, double position, tr_error *error)
{
    tr_band *other = nearest(bands, position);
    const double length = curve->x[curve->count - 1] - curve->x[0];
    const tr_band band =
        without_top(curve, TR_BAND_ADDED, position, other ? other->width : LONE_WIDTH * length);
    if (!other)
        return insert(bands, 0, band, error);
    if (other->removed && covers(curve, other, position)) {
        *other = band;
        return true;
    }
    const size_t index = (size_t)(other - bands->items) + (other->peak.position < position);
    return distance(other, position) <= fmax(other->width / 4, curve->step) ||
           insert(bands, index, band, error);
}
