/* How a pixel's samples become the one value that is measured. */
#pragma once

#include "model/image.h"

typedef enum {
    TR_CHANNEL_LUMA,
    TR_CHANNEL_RED,
    TR_CHANNEL_GREEN,
    TR_CHANNEL_BLUE,
    TR_CHANNEL_ALPHA,
    TR_CHANNEL_GREEN1, /* a mosaic's green sites in the rows of its red ones */
    TR_CHANNEL_GREEN2,
} tr_channel;

static inline bool tr_channel_is_colour(tr_channel channel)
{
    return channel != TR_CHANNEL_LUMA && channel != TR_CHANNEL_ALPHA;
}

typedef enum {
    TR_WEIGHTS_709,
    TR_WEIGHTS_601,
    TR_WEIGHTS_EQUAL,
    TR_WEIGHTS_FILE, /* by the image's primaries, or Rec. 709 if it has none */
} tr_weights;

/* Indexed by tr_channel, and ending in NULL. */
extern const char *const tr_channel_names[];

/* What the user chose. {0} is Rec. 709 luma of the stored samples. */
typedef struct {
    tr_channel channel;
    tr_weights weights;
    bool linear;
    bool luminance; /* the file's weights are then those for its luminance */
} tr_values;

static inline bool tr_values_equal(const tr_values *a, const tr_values *b)
{
    return a->channel == b->channel && a->weights == b->weights && a->linear == b->linear &&
           a->luminance == b->luminance;
}

/* That choice worked out for one image: value = Σ weights[c] × sample[c] / divisor. The weights
 * are integers, so the luma of integer samples is summed exactly and divided once, at the end. */
typedef struct {
    int32_t weights[4]; /* negative only for float samples */
    uint32_t divisor;   /* 1 when a single channel is picked */
    uint32_t picked;    /* that channel */
    bool linear;        /* samples, which are then u8 or u16, are first decoded by the transfer */
    tr_sites sites;     /* of a mosaic, those of the colour that is measured; else 0, for all */
} tr_mix;

/* Fails if the image lacks the channel, or has a curve to undo that we do not know.
 * Red, green and blue of a grey image are its grey, and those of a mosaic are its sites. */
bool tr_mix_for(const tr_values *values, const tr_image_info *info, tr_mix *mix, tr_error *error);

/* The pixels that hold data in the channels that are mixed; NULL for all. It is the image's. */
static inline tr_mask *tr_mix_data(const tr_mix *mix, const tr_image *image)
{
    const bool one_colour = image->info.channels >= 3 && mix->divisor == 1 && mix->picked < 3;
    return image->data[one_colour ? 1 + mix->picked : 0];
}

/* One channel's sample, decoded if the mix says so. */
double tr_mix_sample(const tr_mix *mix, const tr_image *image, uint32_t x, uint32_t y,
                     uint32_t channel);

/* One pixel's value, as the reductions see it. NaN and infinities come back as they are. */
double tr_mix_pixel(const tr_mix *mix, const tr_image *image, uint32_t x, uint32_t y);

/* Adds to the notes what `values` does to such an image, as "made luma (Rec. 709)". */
void tr_values_add_notes(const tr_values *values, tr_image_info *info);
