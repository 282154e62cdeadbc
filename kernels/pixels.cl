/* From the bytes of an image to the values that are measured. Every operation reads through here.
 *
 * Built with SAMPLE_BYTES (1 and 2 are integers, 4 and 8 floats), CHANNELS, LINEAR, CORRECTED,
 * MASKED, REAL_LUMA, GPU_SHAPE and GROUP, the size of every work-group: a power of two, and 1 in
 * the CPU shape. FRAME_BYTES is the size of a sample if the correction is held as its frames, with
 * or without HAS_FLAT. With LOCAL_TABLE, the table that decodes bytes is kept in local memory. */

#define EXACT (SAMPLE_BYTES <= 2 && !LINEAR && !CORRECTED)
#define PLAIN_GREY (CHANNELS == 1 && !LINEAR && !CORRECTED)

#ifndef LOCAL_TABLE
#define LOCAL_TABLE 0
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

#if SAMPLE_BYTES == 1
typedef uchar sample;
#define sample_to_real(s) real_from_long((int)(s))
#elif SAMPLE_BYTES == 2
typedef ushort sample;
#define sample_to_real(s) real_from_long((int)(s))
#elif SAMPLE_BYTES == 4
typedef float sample;
#define sample_to_real(s) real_from_float(s)
#else
typedef ulong sample;
#define sample_to_real(s) real_from_bits(s)
#endif

/* An exact value is the weighted sum of integer samples: the host divides by the divisor. */
#if EXACT
typedef uint value;
typedef ulong total;
#define TOTAL_ZERO 0
#define total_add(a, b) ((a) + (b))
#define value_is_finite(v) true
#define value_to_real(v) real_from_long((int)(v))
#else
typedef real value;
typedef real total;
#define TOTAL_ZERO REAL_ZERO
#define total_add(a, b) real_add(a, b)
#define value_is_finite(v) real_is_finite(v)
#define value_to_real(v) (v)
#endif

typedef struct __attribute__((aligned(16))) {
    real offset, gain;
} correction_pair;

/* A pixel of the correction as the device holds it. */
#if FRAME_BYTES == 2
typedef uint stored_correction;
#elif FRAME_BYTES == 4
typedef float2 stored_correction;
#else
typedef correction_pair stored_correction;
#endif

typedef struct {
    global const uchar *pixels;
    global const uchar *correction; /* a stored_correction for each pixel */
    global const real *decoded;     /* the linear value of every integer sample */
    global const uchar *mask;       /* a bit for each pixel: whether it counts */
    tr_strip strip;
#if LOCAL_TABLE
    local const real *table; /* this work-item's copy of `decoded`, interleaved with the others */
#endif
} pixel_reader;

#if LOCAL_TABLE
/* Neighbouring work-items have copies on different banks, so that their look-ups never collide. */
#define COPIES (GROUP > 16 ? GROUP / 16 : 1)

INLINE local const real *copy_table(local real *copies, global const real *decoded)
{
    for (uint entry = get_local_id(0); entry < 256 * COPIES; entry += GROUP)
        copies[entry] = decoded[entry / COPIES];
    barrier(CLK_LOCAL_MEM_FENCE);
    return copies + get_local_id(0) % COPIES;
}
#endif

/* The first parameters of every kernel that reads pixels, and its first statement. */
#define READER_PARAMETERS                                                                          \
    global const uchar *restrict pixels, global const uchar *restrict correction,                  \
        global const real *restrict decoded, global const uchar *restrict mask,                    \
        const tr_strip strip
#if LOCAL_TABLE
#define OPEN_READER                                                                                \
    local real copies[256 * COPIES];                                                               \
    local const real *const table = copy_table(copies, decoded);                                   \
    const pixel_reader opened = {pixels, correction, decoded, mask, strip, table}, *const image =  \
                                                                                       &opened
#else
#define OPEN_READER                                                                                \
    const pixel_reader opened = {pixels, correction, decoded, mask, strip}, *const image = &opened
#endif

/* Shares `count` indices among all work-items: interleaved on a GPU, in runs on a CPU. */
#if GPU_SHAPE
#define FOR_MY_SHARE(index, count)                                                                 \
    for (uint index = get_global_id(0); index < (count); index += get_global_size(0))
#else
#define SHARE_START(item, count) ((uint)((ulong)(count) * (item) / get_global_size(0)))
#define FOR_MY_SHARE(index, count)                                                                 \
    for (uint index = SHARE_START(get_global_id(0), count),                                        \
              index##_end = SHARE_START(get_global_id(0) + 1, count);                              \
         index < index##_end; index++)
#endif

/* Merges a work-group's accumulators into its first work-item's, always in the same order. */
#if GROUP > 1
#define MERGE_GROUP(type, mine, merge)                                                             \
    local type upper[GROUP / 2];                                                                   \
    for (uint rest = GROUP / 2, me = get_local_id(0); rest > 0; rest /= 2) {                       \
        if (me >= rest && me < 2 * rest)                                                           \
            upper[me - rest] = mine;                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (me < rest)                                                                             \
            merge(&mine, upper[me]);                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    }
#else
#define MERGE_GROUP(type, mine, merge)
#endif

INLINE global const sample *row_at(const pixel_reader *image, uint y)
{
    return (global const sample *)(image->pixels + (y - image->strip.top_row) * image->strip.pitch);
}

INLINE real decode(const pixel_reader *image, sample stored)
{
#if LOCAL_TABLE
    return image->table[stored * COPIES];
#elif LINEAR
    return image->decoded[stored];
#else
    return sample_to_real(stored);
#endif
}

INLINE real mix_real(const pixel_reader *image, const sample *pixel)
{
#if CHANNELS >= 3
    /* On a GPU, a branch would keep the pixels of a chunk from being worked on together. */
    if (GPU_SHAPE ? REAL_LUMA : image->strip.picked == TR_PICK_LUMA)
        return tr_luma(&image->strip, decode(image, pixel[0]), decode(image, pixel[1]),
                       decode(image, pixel[2]));
#endif
    /* Not pixel[picked]: an index known only at run time would push the pixel out of registers. */
    sample picked = pixel[0];
#pragma unroll
    for (uint channel = 1; channel < CHANNELS; channel++)
        picked = channel == image->strip.picked ? pixel[channel] : picked;
    return decode(image, picked);
}

INLINE global const stored_correction *correction_row(const pixel_reader *image, uint y)
{
    const ulong row = (y - image->strip.correction_top_row) * image->strip.correction_pitch;
    return (global const stored_correction *)(image->correction + row);
}

/* Frames give the very pair that the host's plane has. Both are 0 where that is not finite. */
INLINE correction_pair pair_of(const pixel_reader *image, stored_correction stored)
{
#if FRAME_BYTES
#if FRAME_BYTES == 2
    const double dark = offset_by(stored & 0xFFFF, 0), flat = offset_by(stored >> 16, 0);
#else
    const double dark = real_from_float(stored.x), flat = real_from_float(stored.y);
#endif
    const correction_pair both = {dark, HAS_FLAT
                                            ? normal_quotient(image->strip.flat_mean, flat - dark)
                                        : flat > 0 ? 1
                                                   : NAN};
    return both;
#else
    return stored;
#endif
}

/* The value of a pixel whose samples, and correction if it has one, are already loaded. */
INLINE value value_of(const pixel_reader *image, const sample *pixel,
                      const stored_correction *stored)
{
#if EXACT && CHANNELS == 1
    return pixel[0];
#elif EXACT
    uint sum = 0;
#pragma unroll
    for (uint channel = 0; channel < CHANNELS; channel++)
        sum += image->strip.weights[channel] * pixel[channel];
    return sum;
#elif CORRECTED
    const correction_pair both = pair_of(image, *stored);
    return real_mul(real_sub(mix_real(image, pixel), both.offset), both.gain);
#else
    return mix_real(image, pixel);
#endif
}

INLINE value value_at(const pixel_reader *image, size_t x, uint y)
{
    global const sample *stored = row_at(image, y) + x * CHANNELS;
    sample pixel[CHANNELS];
#pragma unroll
    for (uint channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = stored[channel];
    stored_correction correction;
    if (CORRECTED)
        correction = correction_row(image, y)[x];
    return value_of(image, pixel, &correction);
}

INLINE global const uchar *mask_row(const pixel_reader *image, uint y)
{
    return image->mask + (y - image->strip.mask_top_row) * image->strip.mask_pitch;
}

/* The mask's bits from pixel x to the end of its 32-bit word. The pixel must be in the region. */
INLINE uint mask_word_from(const pixel_reader *image, uint x, uint y)
{
    return ((global const uint *)mask_row(image, y))[(x - image->strip.mask_left) / 32] >> x % 32;
}

INLINE bool is_held(const pixel_reader *image, uint x, uint y)
{
    return !MASKED || mask_word_from(image, x, y) & 1;
}

/* A pixel's value as a real, and NaN if the mask leaves it out. */
INLINE real real_at(const pixel_reader *image, uint x, uint y)
{
    const real number = value_to_real(value_at(image, x, y));
    return is_held(image, x, y) ? number : real_from_bits(NAN_BITS);
}

#if SAMPLE_BYTES == 1
#define BITS_TO_SAMPLES TR_BITS_TO_BYTES
#else
#define BITS_TO_SAMPLES TR_BITS_TO_SHORTS
#endif
