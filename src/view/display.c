#include "view/display.h"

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

/* One pixel from each of `count` equal stretches of the image, at a scattered place within it, so
 * that a regular pattern cannot hide between the samples. */
static uint64_t sampled_pixel(uint64_t index, uint64_t count, uint64_t pixels)
{
    const uint64_t start = index * pixels / count;
    const uint64_t length = (index + 1) * pixels / count - start;
    return start + (index * UINT64_C(0x9e3779b97f4a7c15) >> 32) % length;
}

static void stretch_contrast(const tr_image *image, tr_display *display)
{
    smallest low;
    smallest negated_high;
    for (size_t i = 0; i <= MAX_OUTLIERS; i++)
        low.values[i] = negated_high.values[i] = INFINITY;
    const uint32_t width = image->info.width;
    const uint64_t pixels = tr_rect_area(tr_image_bounds(image));
    const uint64_t count = TR_MIN(pixels, MAX_SAMPLES);
    uint64_t finite = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t pixel = sampled_pixel(i, count, pixels);
        const uint32_t first = display->colour ? 0 : display->channel;
        bool counted = false;
        for (uint32_t channel = first; channel < first + (display->colour ? 3 : 1); channel++) {
            const double value = tr_image_sample(image, (uint32_t)(pixel % width),
                                                 (uint32_t)(pixel / width), channel);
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

tr_display tr_display_automatic(const tr_image *image, const tr_mix *mix)
{
    tr_display display = {
        .colour = mix->divisor != 1, .channel = mix->picked, .white = image->info.full_scale};
    if (display.colour && image->info.sample == TR_SAMPLE_U8)
        return display;
    stretch_contrast(image, &display);
    if (display.black == display.white) {
        /* A flat image is mid-grey, unless it is zero. */
        const double level = display.black;
        display.black = level - fabs(level);
        display.white = level == 0 ? 1 : level + fabs(level);
    }
    return display;
}
