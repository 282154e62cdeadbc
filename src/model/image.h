/* One decoded frame, as displayed: immutable, reference-counted, samples in their own type. */
#pragma once

#include "base/error.h"
#include "model/light.h"
#include "model/mask.h"
#include "model/mosaic.h"
#include "model/scale.h"
#include "model/transfer.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define TR_MAX_SIDE (UINT32_C(1) << 20)
#define TR_MAX_PIXELS (UINT64_C(1) << 32)
#define TR_VALUE_UNIT_SIZE 32

typedef enum {
    TR_SAMPLE_U8,
    TR_SAMPLE_U16,
    TR_SAMPLE_F32,
    TR_SAMPLE_F64,
} tr_sample;

/* Indexed by tr_sample, and ending in NULL. */
extern const char *const tr_sample_names[];

static inline size_t tr_sample_size(tr_sample sample)
{
    return (size_t)1 << sample;
}

static inline bool tr_sample_is_float(tr_sample sample)
{
    return sample >= TR_SAMPLE_F32;
}

typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t channels;    /* interleaved: 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    tr_mosaic mosaic;     /* only with one channel; a format gives that of its stored rows */
    bool is_colour_plane; /* one of three, which were not read as colour */
    tr_sample sample;
    uint32_t bits;     /* per sample in the file */
    double full_scale; /* what the file calls white: 4095 at 12 bits, 1 for floats */
    double saturation; /* the held sample at which a pixel is clipped; 0 if that is full_scale,
                        * or unknown */
    bool declares_saturation; /* so no sensor's limit is guessed; set by the source layer */
    bool calibrated;          /* the samples are a function of those in the file */
    bool whole_numbers;       /* integers, even if they are signed or wide and so held as floats */
    tr_scale scale;           /* stored in the file */
    tr_transfer transfer;     /* of u8 and u16 samples; see tr_image_info_is_linear() */
    tr_primaries primaries;   /* of RGB; plain luma follows them only for floats */
    double white_luminance;   /* in cd/m², of a pixel whose samples are all 1; 0 if unknown */
    /* The parts of red, green and blue in the luminance, if the file's kind prescribes them. Plain
     * luma then ignores the primaries. */
    double luminance_weights[3];
    bool has_other_primaries; /* a photograph says that it is not sRGB, and not what it is */
    bool is_developed;        /* see tr_develop() */
    bool is_top_down_fits;    /* so an image that is made from it is stored that way too */
    char view[1024];          /* the options of Radiance's VIEW lines, in order; later ones win */
    tr_sensor sensor;
    tr_exposure exposure;
    bool has_other_mosaic;               /* one that `mosaic` cannot describe, such as X-Trans */
    char value_unit[TR_VALUE_UNIT_SIZE]; /* of the samples, in UTF-8, as the file names it; usually
                                            empty */
    char notes[1024];    /* what was done on the way in, as "turned 90° clockwise; inverted" */
    char warnings[1024]; /* those of the notes that the user must be told, a line each */
} tr_image_info;

typedef struct tr_image {
    tr_image_info info;
    uint64_t id;      /* never reused, so it can key a cache */
    size_t row_bytes; /* rows run from the top, with no padding */
    void *pixels;     /* written only by the image's maker, before it is shared */
    /* The pixels that hold data: in every colour, and then in red, green and blue alone. Each is
     * NULL if all do. The image owns them; see tr_mix_data(). */
    tr_mask *data[4];
    /* Only in the mean of frames that have a curve to undo: the mean of their decoded samples,
     * which cannot be found from this one. The image owns it. */
    struct tr_image *decoded;
    /* Only in a correction plane that is nothing but grey frames as they are stored, from which a
     * device can work it out again. Each finite gain is `mean` / (flat − offset), or 1 if there is
     * no flat field. The plane has a reference to that. */
    struct {
        struct tr_image *flat;
        double mean;
        size_t sample_bytes; /* of u16 or f32, whichever holds both frames; else 0 */
    } frames;
    atomic_uint references;
    atomic_int has_negative; /* see tr_image_has_negative() */
} tr_image;

/* Whether the samples are linear values already. Only unsigned integers of up to 16 bits are ever
 * taken to be encoded: other types hold measurements, not pictures. */
static inline bool tr_image_info_is_linear(const tr_image_info *info)
{
    return tr_sample_is_float(info->sample) || info->transfer.curve == TR_CURVE_NONE;
}

/* Appends to `notes`. */
void tr_image_info_add_note(tr_image_info *info, const char *format, ...) TR_PRINTF(2);

/* Appends to `warnings`, and to `notes` too. */
void tr_image_info_warn(tr_image_info *info, const char *warning);

/* Refuses an empty image and one beyond the limits above. */
bool tr_image_check_size(uint64_t width, uint64_t height, tr_error *error);

/* An image with one reference and unwritten pixels. A `bits` or `full_scale` of 0 becomes the
 * sample type's own, and u8 and u16 are always whole numbers. */
tr_image *tr_image_new(const tr_image_info *info, tr_error *error);

/* Both accept NULL, and may be called from any thread. */
tr_image *tr_image_ref(tr_image *image);
void tr_image_unref(tr_image *image);

static inline tr_rect tr_image_bounds(const tr_image *image)
{
    return (tr_rect){0, 0, image->info.width, image->info.height};
}

static inline void *tr_image_row(const tr_image *image, uint32_t y)
{
    return (uint8_t *)image->pixels + (size_t)y * image->row_bytes;
}

static inline double tr_image_sample(const tr_image *image, uint32_t x, uint32_t y,
                                     uint32_t channel)
{
    const void *row = tr_image_row(image, y);
    const size_t index = (size_t)x * image->info.channels + channel;
    switch (image->info.sample) {
    case TR_SAMPLE_U8:
        return ((const uint8_t *)row)[index];
    case TR_SAMPLE_U16:
        return ((const uint16_t *)row)[index];
    case TR_SAMPLE_F32:
        return ((const float *)row)[index];
    default:
        return ((const double *)row)[index];
    }
}

/* Whether any finite sample of data is below zero. The first call looks; later ones remember. */
bool tr_image_has_negative(tr_image *image);
