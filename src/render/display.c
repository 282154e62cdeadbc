#include "render/display.h"

#include <float.h>
#include <math.h>

#define USUAL_RATIO 1e4 /* of white to black, on a logarithmic ramp */
#define MAX_SAMPLES 65536
#define SAMPLES_PER_OUTLIER 4096
#define MAX_OUTLIERS (MAX_SAMPLES / SAMPLES_PER_OUTLIER)

/* The smallest values seen so far, in rising order. */
typedef struct {
    double values[MAX_OUTLIERS + 1];
} smallest;

static void offer(smallest *kept, double value)
{
    size_t place = MAX_OUTLIERS;
    if (value >= kept->values[place])
        return;
    for (; place > 0 && kept->values[place - 1] > value; place--)
        kept->values[place] = kept->values[place - 1];
    kept->values[place] = value;
}

/* Of a channel if the picture is in colour, in the units of the measured value. */
static double shown_value(const tr_picture *picture, bool colour, tr_rect at, uint32_t channel)
{
    if (!colour)
        return tr_picture_value(picture, (uint32_t)at.x, (uint32_t)at.y);
    if (!tr_mask_holds(picture->image->data[0], (uint32_t)at.x, (uint32_t)at.y))
        return NAN;
    return tr_scaled(picture->scaling, tr_mix_sample(&picture->mix, picture->image, (uint32_t)at.x,
                                                     (uint32_t)at.y, channel));
}

static void take_percentiles(tr_display *display, const tr_picture *picture)
{
    smallest low;
    smallest negated_high;
    for (size_t i = 0; i <= MAX_OUTLIERS; i++)
        low.values[i] = negated_high.values[i] = INFINITY;
    const bool colour = tr_display_is_colour(display, picture);
    const uint64_t pixels = tr_rect_area(tr_image_bounds(picture->image));
    const uint64_t count = TR_MIN(pixels, MAX_SAMPLES);
    uint64_t finite = 0;
    for (uint64_t i = 0; i < count; i++) {
        const tr_rect at = tr_sampled_pixel(picture->image, i, count);
        bool counted = false;
        for (uint32_t channel = 0; channel < (colour ? 3 : 1); channel++) {
            const double value = shown_value(picture, colour, at, channel);
            if (isfinite(value) && (value > 0 || !display->logarithmic)) {
                offer(&low, value);
                offer(&negated_high, -value);
                counted = true;
            }
        }
        finite += counted;
    }
    size_t outliers = finite / SAMPLES_PER_OUTLIER;
    /* On a flat background the outliers are the picture. */
    if (low.values[outliers] >= -negated_high.values[outliers])
        outliers = 0;
    display->black = finite ? low.values[outliers] : 0;
    display->white = finite ? -negated_high.values[outliers] : 0;
}

void tr_display_stretch(tr_display *display, const tr_picture *picture)
{
    const tr_image_info *info = &picture->image->info;
    if (tr_display_is_colour(display, picture) && info->sample == TR_SAMPLE_U8 &&
        !display->logarithmic) {
        display->black = tr_scaled(picture->scaling, 0);
        display->white = tr_scaled(picture->scaling, picture->mix.linear ? 1 : info->full_scale);
        return;
    }
    take_percentiles(display, picture);
    if (display->logarithmic && display->white == 0) {
        /* Nothing is positive, so the linear ramp stands in. */
        display->logarithmic = false;
        take_percentiles(display, picture);
        display->logarithmic = true;
    }
    if (display->black == display->white && display->logarithmic && display->white > 0) {
        display->black /= 10;
        display->white = fmin(display->white * 10, DBL_MAX);
    } else if (display->black == display->white) {
        /* A flat image is mid-grey, unless it is zero. */
        const double level = display->black;
        display->black = fmax(level - fabs(level), -DBL_MAX);
        display->white = level == 0 ? 1 : fmin(level + fabs(level), DBL_MAX);
    }
}

tr_range tr_display_range(const tr_display *display)
{
    const double black = display->black, white = display->white;
    if (!display->logarithmic || white <= 0)
        return (tr_range){black, white, false};
    return (tr_range){black > 0 && isfinite(white / black) ? black : white / USUAL_RATIO, white,
                      true};
}

tr_ticks tr_display_ticks(const tr_display *display, double intervals)
{
    const tr_range range = tr_display_range(display);
    if (!range.logarithmic)
        return tr_ticks_for(range, intervals, 0);
    const tr_ticks fine = tr_ticks_within_decades(range);
    if (fine.count < 3)
        return tr_ticks_for((tr_range){range.from, range.to, false}, intervals, 0);
    const bool has_room = 3 * log10(range.to / range.from) <= fmin(intervals, TR_MAX_TICKS - 4);
    return has_room ? fine : tr_ticks_for(range, intervals, 0);
}
