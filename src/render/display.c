#include "render/display.h"

#include <math.h>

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
    return tr_mix_sample(&picture->mix, picture->image, (uint32_t)at.x, (uint32_t)at.y, channel);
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
            if (isfinite(value)) {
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
    if (tr_display_is_colour(display, picture) && info->sample == TR_SAMPLE_U8) {
        display->black = 0;
        display->white = picture->mix.linear ? 1 : info->full_scale;
        return;
    }
    take_percentiles(display, picture);
    if (display->black == display->white) {
        /* A flat image is mid-grey, unless it is zero. */
        const double level = display->black;
        display->black = level - fabs(level);
        display->white = level == 0 ? 1 : level + fabs(level);
    }
}
