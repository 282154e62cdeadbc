/* From the bytes of an image to the values that are measured. Every operation reads through here.
 *
 * Built with SAMPLE_BYTES (1 and 2 are integers, 4 and 8 floats), CHANNELS, LINEAR, CORRECTED,
 * MASKED, GPU_SHAPE and GROUP, the size of every work-group: a power of two, and 1 in the CPU
 * shape. */

#define EXACT (SAMPLE_BYTES <= 2 && !LINEAR && !CORRECTED)
#define PLAIN_GREY (CHANNELS == 1 && !LINEAR && !CORRECTED)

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

typedef struct {
    global const uchar *pixels;
    global const uchar *correction; /* an offset and a gain for each pixel */
    global const real *decoded;     /* the linear value of every integer sample */
    global const uchar *mask;       /* a bit for each pixel: whether it counts */
    tr_strip strip;
} pixel_reader;

/* The first parameters of every kernel that reads pixels, and its first statement. */
#define READER_PARAMETERS                                                                          \
    global const uchar *restrict pixels, global const uchar *restrict correction,                  \
        global const real *restrict decoded, global const uchar *restrict mask,                    \
        const tr_strip strip
#define OPEN_READER                                                                                \
    const pixel_reader opened = {pixels, correction, decoded, mask, strip}, *const image = &opened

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
#if LINEAR
    return image->decoded[stored];
#else
    return sample_to_real(stored);
#endif
}

INLINE real mix_real(const pixel_reader *image, const sample *pixel)
{
#if CHANNELS >= 3
    if (image->strip.picked == TR_PICK_LUMA)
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

/* The value of the pixel at x, y, whose samples are already loaded. */
INLINE value value_of(const pixel_reader *image, const sample *pixel, uint x, uint y)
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
    const ulong row = (y - image->strip.correction_top_row) * image->strip.correction_pitch;
    const correction_pair pair =
        ((global const correction_pair *)(image->correction +
                                          row))[min(x, image->strip.image_width - 1)];
    return real_mul(real_sub(mix_real(image, pixel), pair.offset), pair.gain);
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
    return value_of(image, pixel, x, y);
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

#if GPU_SHAPE

/* A chunk is the pixels in one 16-byte load a channel. Rows are padded to whole chunks. */
#define CHUNK (16 / SAMPLE_BYTES)

#define WHOLE_CHUNK ((1U << CHUNK) - 1)

typedef struct {
    uint words[4 * CHANNELS];
    uint held; /* the mask's bit for each pixel */
} chunk;

/* Leaves the mask out, so the chunk may be anywhere in the buffer. */
INLINE chunk load_pixels(const pixel_reader *image, uint index, uint y)
{
    global const uint4 *stored = (global const uint4 *)row_at(image, y) + index * CHANNELS;
    chunk loaded;
    loaded.held = WHOLE_CHUNK;
#pragma unroll
    for (uint i = 0; i < CHANNELS; i++) {
        const uint4 words = stored[i];
        loaded.words[4 * i] = words.x;
        loaded.words[4 * i + 1] = words.y;
        loaded.words[4 * i + 2] = words.z;
        loaded.words[4 * i + 3] = words.w;
    }
    return loaded;
}

/* The chunk must have a pixel in the region. */
INLINE chunk load_chunk(const pixel_reader *image, uint index, uint y)
{
    chunk loaded = load_pixels(image, index, y);
    loaded.held = MASKED ? mask_word_from(image, index * CHUNK, y) & WHOLE_CHUNK : WHOLE_CHUNK;
    return loaded;
}

INLINE bool chunk_holds(const chunk *loaded, uint lane)
{
    return loaded->held >> lane & 1;
}

/* For a word of grey integers: ones in the samples that the mask holds, and zeros in the others. */
INLINE uint chunk_word_mask(const chunk *loaded, uint word)
{
    return BITS_TO_SAMPLES(loaded->held >> word * CHUNK / 4);
}

INLINE sample chunk_sample(const chunk *loaded, uint position)
{
#if SAMPLE_BYTES == 1
    return (uchar)(loaded->words[position / 4] >> 8 * (position % 4));
#elif SAMPLE_BYTES == 2
    return (ushort)(loaded->words[position / 2] >> 16 * (position % 2));
#elif SAMPLE_BYTES == 4
    return as_float(loaded->words[position]);
#else
    return upsample(loaded->words[2 * position + 1], loaded->words[2 * position]);
#endif
}

/* Pixel `lane` of chunk `index` in row y. */
INLINE value chunk_value(const pixel_reader *image, const chunk *loaded, uint lane, uint index,
                         uint y)
{
    sample pixel[CHANNELS];
#pragma unroll
    for (uint channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = chunk_sample(loaded, lane * CHANNELS + channel);
    return value_of(image, pixel, index * CHUNK + lane, y);
}

#if HAS_FP64

/* A whole number less another, by an addition in place of a conversion, which GPUs do four times
 * more slowly. */
INLINE double offset_by(uint whole, double offset)
{
    return as_double(upsample(0x43300000U, whole)) - (0x1p52 + offset);
}

INLINE double value_difference(value from, value less)
{
#if EXACT
    return offset_by(from - less + 0x80000000U, 0x1p31);
#else
    return from - less;
#endif
}

#endif

INLINE bool column_is_inside(const pixel_reader *image, uint x)
{
    return x - image->strip.x < image->strip.width;
}

#define FIRST_CHUNK(strip) ((strip).x / CHUNK)
#define CHUNKS_ACROSS(strip) (((strip).x + (strip).width - 1) / CHUNK - FIRST_CHUNK(strip) + 1)

/* Runs `statement` with each value `name` that counts in this work-item's share of the strip, for
 * operations to which positions and order mean nothing. It stops soon after `enough` is true. */
#define FOR_MY_VALUES(name, enough, statement)                                                     \
    FOR_MY_SHARE(share, CHUNKS_ACROSS(strip) * strip.height)                                       \
    {                                                                                              \
        const uint y = strip.y + share / CHUNKS_ACROSS(strip);                                     \
        const uint index = FIRST_CHUNK(strip) + share % CHUNKS_ACROSS(strip);                      \
        const chunk loaded = load_chunk(image, index, y);                                          \
        _Pragma("unroll") for (uint lane = 0; lane < CHUNK; lane++)                                \
        {                                                                                          \
            const value name = chunk_value(image, &loaded, lane, index, y);                        \
            if (column_is_inside(image, index * CHUNK + lane) && chunk_holds(&loaded, lane) &&     \
                value_is_finite(name))                                                             \
                statement;                                                                         \
        }                                                                                          \
        if (enough)                                                                                \
            break;                                                                                 \
    }

#endif
