/* Test images, and the oracle's reading of them: one pixel at a time, straight from the manual. */
#pragma once

#include "backends/device.h"

typedef struct {
    const char *name;
    tr_sample sample;
    uint32_t channels;
    bool linear;
    bool corrected;
    uint32_t integer_bits; /* of signed or wide integers that are held as floats */
} pixel_format;

extern const pixel_format pixel_formats[];
extern const size_t pixel_format_count;

typedef enum {
    NOISE,     /* the whole range; floats have NaN, infinities and every size */
    SATURATED, /* the largest sums */
    LEVELS,    /* three values, so ties and connected patches */
    PEDESTAL,  /* a high level ± 1, after one wild pixel */
    SPIRAL,    /* one path, a pixel wide, that fills the image */
    HOLES,     /* floats: nearly all NaN */
    PATTERN_COUNT,
} pattern;

typedef struct {
    const pixel_format *format;
    tr_image *image;
    tr_rect region; /* never empty */
    tr_values reading;
    tr_image *dark, *flat; /* both, or neither */
    double *values;        /* of the whole image; NaN where not finite */
    bool whole;            /* sums must be exact */
    double slack;          /* how far, relatively, a value that is worked out may be off */
    uint64_t random;
} scene;

uint64_t next_random(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t limit);

scene scene_make(const pixel_format *format, pattern fill, uint32_t width, uint32_t height,
                 uint64_t seed);
void scene_free(scene *made);

static inline double value_at(const scene *made, int64_t x, int64_t y)
{
    return made->values[y * made->image->info.width + x];
}

#define FOR_PIXELS(x, y, rect)                                                                     \
    for (int32_t y = (rect).y; (y) < (rect).y + (int32_t)(rect).height; (y)++)                     \
        for (int32_t x = (rect).x; (x) < (rect).x + (int32_t)(rect).width; (x)++)

/* Two passes in the widest type. */
typedef struct {
    uint64_t count;
    long double sum, size, sd;
    double min, max;
    int32_t min_x, min_y, max_x, max_y;
} summary;

summary summarise(const scene *made, tr_rect part);

/* Adds a point, read bilinearly, to `all` unless it touches a NaN. False if it is outside. */
bool add_line_point(const scene *made, tr_rect region, long double x, long double y, summary *all);

typedef struct {
    int32_t x, y;
} spot_pixel;

/* A spot, breadth first and a pixel at a time. Returns how many it put in `found`. */
size_t flood(const scene *made, tr_rect region, spot_pixel start, double above, spot_pixel *found);

/* Column or row `index` of the region; the whole of it for TR_AXIS_DEFAULT. */
tr_rect line_of(tr_rect region, tr_axis axis, uint32_t index);
uint32_t line_count(tr_rect region, tr_axis axis);

void *allocate(size_t count, size_t size);
