#include "formats/common/samples.h"

#include "formats/common/input.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool tr_encoding_is_valid(tr_encoding encoding)
{
    const uint32_t bits = encoding.bits;
    if (encoding.kind == TR_STORED_FLOAT)
        return bits == 16 || bits == 24 || bits == 32 || bits == 64;
    return bits >= 1 && bits <= 64;
}

tr_sample tr_encoding_sample(tr_encoding encoding)
{
    if (encoding.kind == TR_STORED_FLOAT)
        return encoding.bits <= 32 ? TR_SAMPLE_F32 : TR_SAMPLE_F64;
    if (encoding.kind == TR_STORED_UNSIGNED && encoding.bits <= 16)
        return encoding.bits <= 8 ? TR_SAMPLE_U8 : TR_SAMPLE_U16;
    return encoding.bits <= FLT_MANT_DIG ? TR_SAMPLE_F32 : TR_SAMPLE_F64;
}

void tr_encoding_describe(tr_encoding encoding, tr_image_info *info)
{
    const int magnitude_bits = (int)encoding.bits - (encoding.kind == TR_STORED_SIGNED);
    info->sample = tr_encoding_sample(encoding);
    info->bits = encoding.bits;
    info->whole_numbers = encoding.kind != TR_STORED_FLOAT;
    info->full_scale = info->whole_numbers ? fmax(ldexp(1, magnitude_bits) - 1, 1) : 1;
}

bool tr_encoding_is_direct(tr_encoding encoding)
{
    const tr_sample sample = tr_encoding_sample(encoding);
    return encoding.bits == 8 * tr_sample_size(sample) &&
           tr_sample_is_float(sample) == (encoding.kind == TR_STORED_FLOAT);
}

#define SWAP_EACH(bits, samples, count)                                                            \
    for (size_t i = 0; i < (count); i++)                                                           \
    ((uint##bits##_t *)(samples))[i] = __builtin_bswap##bits(((uint##bits##_t *)(samples))[i])

void tr_swap_bytes(void *words, size_t count, size_t size)
{
    if (size == 2)
        SWAP_EACH(16, words, count);
    else if (size == 4)
        SWAP_EACH(32, words, count);
    else if (size == 8)
        SWAP_EACH(64, words, count);
}

static void unpack_direct(tr_encoding encoding, const void *stored, size_t count, void *samples)
{
    if (stored != samples)
        memcpy(samples, stored, count * (encoding.bits / 8));
    if (encoding.big_endian != TR_HOST_IS_BIG_ENDIAN)
        tr_swap_bytes(samples, count, encoding.bits / 8);
}

/* Half precision has 5 bits of exponent, and Adobe's 24-bit float has 7. */
static double small_float(uint64_t word, bool half)
{
    const int exponent_bits = half ? 5 : 7;
    const int fraction_bits = half ? 10 : 16;
    const int top = (1 << exponent_bits) - 1;
    const int exponent = (int)(word >> fraction_bits) & top;
    const uint32_t fraction = word & ((1U << fraction_bits) - 1);
    const uint32_t significand = fraction | (exponent > 0 ? 1U << fraction_bits : 0);
    double size = ldexp(significand, TR_MAX(exponent, 1) - top / 2 - fraction_bits);
    if (exponent == top)
        size = fraction ? NAN : INFINITY;
    return word >> (exponent_bits + fraction_bits) ? -size : size;
}

static inline double word_value(tr_stored_kind kind, uint32_t bits, uint64_t word)
{
    if (kind == TR_STORED_FLOAT)
        return small_float(word, bits == 16);
    const uint32_t spare = (64 - bits) % 64;
    if (kind == TR_STORED_SIGNED)
        return (double)((int64_t)(word << spare) >> spare);
    return bits < 64 ? (double)(int64_t)word : (double)word;
}

/* Inlined with constants for the common encodings, which lets the compiler vectorise them. */
static inline __attribute__((always_inline)) void unpack_words(tr_stored_kind kind, uint32_t bits,
                                                               bool big_endian, tr_sample sample,
                                                               const uint8_t *stored, size_t count,
                                                               void *samples)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = tr_get_uint(stored + i * (bits / 8), bits / 8, big_endian);
        tr_sample_set(sample, samples, i, word_value(kind, bits, word));
    }
}

static void unpack_bits(tr_encoding encoding, const uint8_t *stored, size_t count, void *samples)
{
    const tr_sample sample = tr_encoding_sample(encoding);
    uint32_t unread = 0; /* low bits of `byte` */
    uint32_t byte = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        for (uint32_t wanted = encoding.bits; wanted > 0;) {
            if (unread == 0) {
                byte = *stored++;
                unread = 8;
            }
            const uint32_t taken = TR_MIN(wanted, unread);
            unread -= taken;
            wanted -= taken;
            word = word << taken | (byte >> unread & ((1U << taken) - 1));
        }
        tr_sample_set(sample, samples, i, word_value(encoding.kind, encoding.bits, word));
    }
}

/* Inlined with a constant, for samples that do not straddle bytes. */
static inline __attribute__((always_inline)) void split_bytes(uint32_t bits, const uint8_t *stored,
                                                              size_t count, uint8_t *samples)
{
    const size_t per_byte = 8 / bits, whole = count / per_byte;
    for (size_t byte = 0; byte < whole; byte++)
        for (size_t i = 0; i < per_byte; i++)
            samples[byte * per_byte + i] =
                stored[byte] >> (8 - bits * (i + 1)) & ((1U << bits) - 1);
    unpack_bits((tr_encoding){.bits = bits}, stored + whole, count % per_byte,
                samples + whole * per_byte);
}

void tr_unpack(tr_encoding encoding, const void *stored, size_t count, void *samples)
{
    const bool is_i16 = encoding.kind == TR_STORED_SIGNED && encoding.bits == 16;
    if (tr_encoding_is_direct(encoding))
        unpack_direct(encoding, stored, count, samples);
    else if (encoding.kind == TR_STORED_UNSIGNED && encoding.bits == 1)
        split_bytes(1, stored, count, samples);
    else if (encoding.kind == TR_STORED_UNSIGNED && encoding.bits == 2)
        split_bytes(2, stored, count, samples);
    else if (encoding.kind == TR_STORED_UNSIGNED && encoding.bits == 4)
        split_bytes(4, stored, count, samples);
    else if (encoding.bits % 8 != 0)
        unpack_bits(encoding, stored, count, samples);
    else if (is_i16 && encoding.big_endian)
        unpack_words(TR_STORED_SIGNED, 16, true, TR_SAMPLE_F32, stored, count, samples);
    else if (is_i16)
        unpack_words(TR_STORED_SIGNED, 16, false, TR_SAMPLE_F32, stored, count, samples);
    else
        unpack_words(encoding.kind, encoding.bits, encoding.big_endian,
                     tr_encoding_sample(encoding), stored, count, samples);
}

static inline __attribute__((always_inline)) void copy_items(uint8_t *to, size_t to_stride,
                                                             const uint8_t *from,
                                                             size_t from_stride, size_t count,
                                                             size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

void tr_copy_strided(void *to, size_t to_stride, const void *from, size_t from_stride, size_t count,
                     size_t size)
{
    if (to_stride == size && from_stride == size)
        memcpy(to, from, count * size);
    else if (size == 1)
        copy_items(to, to_stride, from, from_stride, count, 1);
    else if (size == 2)
        copy_items(to, to_stride, from, from_stride, count, 2);
    else if (size == 4)
        copy_items(to, to_stride, from, from_stride, count, 4);
    else
        copy_items(to, to_stride, from, from_stride, count, size);
}
