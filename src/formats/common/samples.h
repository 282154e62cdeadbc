/* Numbers as files store them, and how they become the samples of an image. */
#pragma once

#include "model/image.h"

#define TR_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef enum {
    TR_STORED_UNSIGNED,
    TR_STORED_SIGNED,
    TR_STORED_FLOAT,
} tr_stored_kind;

/* Integers have 1 to 64 bits, and floats 16, 24, 32 or 64. Samples that are not whole bytes are
 * packed from the highest bit down, whatever `big_endian` says. */
typedef struct {
    tr_stored_kind kind;
    uint32_t bits;
    bool big_endian;
} tr_encoding;

bool tr_encoding_is_valid(tr_encoding encoding);

/* The smallest type that loses nothing; f64 for integers that none can hold. */
tr_sample tr_encoding_sample(tr_encoding encoding);

/* Sets `sample`, `bits`, `full_scale` and `whole_numbers`. */
void tr_encoding_describe(tr_encoding encoding, tr_image_info *info);

static inline uint64_t tr_encoding_bytes(tr_encoding encoding, uint64_t count)
{
    return (count * encoding.bits + 7) / 8;
}

/* True if unpacking changes at most the byte order, so that `stored` and `samples` may be one. */
bool tr_encoding_is_direct(tr_encoding encoding);

/* Reverses each of `count` aligned words of 1, 2, 4 or 8 bytes. */
void tr_swap_bytes(void *words, size_t count, size_t size);

/* Writes `count` samples of the type tr_encoding_sample(). `stored` need not be aligned. */
void tr_unpack(tr_encoding encoding, const void *stored, size_t count, void *samples);

static inline size_t tr_row_bytes(const tr_image_info *info)
{
    return (size_t)info->width * info->channels * tr_sample_size(info->sample);
}

static inline double tr_sample_get(tr_sample sample, const void *samples, size_t index)
{
    switch (sample) {
    case TR_SAMPLE_U8:
        return ((const uint8_t *)samples)[index];
    case TR_SAMPLE_U16:
        return ((const uint16_t *)samples)[index];
    case TR_SAMPLE_F32:
        return ((const float *)samples)[index];
    default:
        return ((const double *)samples)[index];
    }
}

/* `value` must be within the type's range. */
static inline void tr_sample_set(tr_sample sample, void *samples, size_t index, double value)
{
    switch (sample) {
    case TR_SAMPLE_U8:
        ((uint8_t *)samples)[index] = (uint8_t)value;
        break;
    case TR_SAMPLE_U16:
        ((uint16_t *)samples)[index] = (uint16_t)value;
        break;
    case TR_SAMPLE_F32:
        ((float *)samples)[index] = (float)value;
        break;
    default:
        ((double *)samples)[index] = value;
    }
}

/* Copies `count` items of `size` bytes. The strides, in bytes, lead from one item to the next. */
void tr_copy_strided(void *to, size_t to_stride, const void *from, size_t from_stride, size_t count,
                     size_t size);
