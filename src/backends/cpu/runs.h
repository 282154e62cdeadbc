/* How a CPU reads pixels: a run of a row at a time, into arrays that stay in its first cache.
 *
 * The files of this folder are the loops of the host and of OpenCL's CPU shape alike, so they keep
 * to what C and OpenCL C have in common. The kind of pixel (SAMPLE_BYTES, CHANNELS, LINEAR,
 * CORRECTED, MASKED and EXACT) is a constant in a kernel, and on the host is read from `image`.
 * VECTORISE() goes before a loop whose turns are independent, but for the sums that it names. */

#ifdef __OPENCL_VERSION__

/* Oclgrind prints its count of warnings whatever the options say. */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

/* OpenCL's own prefetch() does nothing on PoCL, and its functions are linked in too late to be
 * vectorised. Clang's make a driver that goes through SPIR-V, as Mesa does, end the process. */
#ifdef ON_POCL
#ifdef __AVX512F__
#define VECTORISE(sums) _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#define VECTORISE_SHORTS _Pragma("clang loop vectorize(assume_safety) vectorize_width(32)")
#else
#define VECTORISE(sums) _Pragma("clang loop vectorize(assume_safety)")
#define VECTORISE_SHORTS _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#endif
#define READ_AHEAD(address, bytes)                                                                 \
    __builtin_prefetch((const void *)((size_t)(address) + (bytes)), 0, 3)
#else
#define VECTORISE(sums)
#define VECTORISE_SHORTS
#define READ_AHEAD(address, bytes)
#endif

#define UNROLL _Pragma("unroll")
#define OUTLINE static __attribute__((noinline))
#define real_bits(number) as_long(number)

#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define NO_VALUE ((double)NAN)
#define ALL_HELD (~(uint64_t)0)

/* The hardware stops reading ahead at the end of each page. */
#define AHEAD 512

INLINE global const uint8_t *pixel_at(const pixel_reader *image, size_t x, uint32_t y)
{
    return image->pixels + (y - image->strip.top_row) * image->strip.pitch +
           x * CHANNELS * SAMPLE_BYTES;
}

/* Asks for the run after this one, which then arrives while this one is worked on. */
INLINE void read_next_run(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count)
{
    const size_t bytes = count * CHANNELS * SAMPLE_BYTES;
    for (size_t at = 0; count >= TR_RUN / 2 && at < bytes; at += 64)
        READ_AHEAD(pixel_at(image, x, y), bytes + at);
}

/* How far ahead to read at byte `at` of a tile's row of so many `bytes`. Near its right edge, what
 * comes next is the start of the row that is `step` bytes below. */
INLINE size_t ahead_in_tile(size_t at, size_t bytes, size_t step)
{
    return 2 * AHEAD + (at + 2 * AHEAD < bytes ? 0 : step - bytes);
}

INLINE global const uint64_t *mask_words(const pixel_reader *image, uint32_t y)
{
    return (global const uint64_t *)(image->mask +
                                     (y - image->strip.mask_top_row) * image->strip.mask_pitch);
}

/* The mask's bits for up to 64 pixels from any x in the region, as from TR_MASK_BITS. */
INLINE uint64_t held_from(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count)
{
    return MASKED ? TR_MASK_BITS(mask_words(image, y), x - image->strip.mask_left, count)
                  : ALL_HELD;
}

/* Puts `instead` in an array's places for those of its pixels that the mask leaves out. */
#define REPLACE_MASKED(array, x, y, count, instead)                                                \
    for (uint32_t done = 0; MASKED && done < (count); done += 32) {                                \
        const uint32_t length = LESSER((count)-done, 32);                                          \
        const uint32_t held = (uint32_t)held_from(image, (x) + done, y, length);                   \
        if (held != ~0U)                                                                           \
            for (uint32_t i = 0; i < length; i++)                                                  \
                ((array) + done)[i] = held >> i & 1 ? ((array) + done)[i] : (instead);             \
    }

/* Loops that test pixels leave a byte for each, and this gathers 64 of those into bits. */
#define FLAG(condition) ((condition) ? 0xFF : 0)

INLINE uint64_t word_of_flags(const uint8_t *flags)
{
    uint64_t bits = 0;
    UNROLL
    for (uint32_t at = 0; at < 64; at += VECTOR_BYTES)
        bits |= bits_of_flags(KEPT(vec_u8, flags + at)) << at;
    return bits;
}

/* Runs a statement with `bytes` as a constant, so that each type gets a vector loop of its own. */
#define FOR_INTEGER_TYPE(statement)                                                                \
    if (SAMPLE_BYTES == 1) {                                                                       \
        const uint32_t bytes = 1;                                                                  \
        statement;                                                                                 \
    } else {                                                                                       \
        const uint32_t bytes = 2;                                                                  \
        statement;                                                                                 \
    }

INLINE int32_t whole_sample(global const uint8_t *stored, uint32_t bytes, size_t index)
{
    return bytes == 1 ? stored[index] : ((global const uint16_t *)stored)[index];
}

INLINE vec_u16 whole_samples(global const uint8_t *stored, uint32_t bytes, size_t index)
{
    if (bytes == 1)
        return widen_bytes(STORED(half_u8, stored + index));
    return STORED(vec_u16, stored + 2 * index);
}

INLINE vec_i32 whole_words(global const uint8_t *stored, uint32_t bytes, size_t index)
{
    return bytes == 1 ? widen_bytes_twice(stored + index)
                      : widen_shorts(STORED(half_u16, stored + 2 * index));
}

INLINE double real_sample(global const uint8_t *stored, uint32_t bytes, size_t index)
{
    if (bytes <= 2)
        return whole_sample(stored, bytes, index);
    return bytes == 4 ? real_from_float(((global const float *)stored)[index])
                      : ((global const double *)stored)[index];
}

INLINE void widen_wholes(global const uint8_t *stored, uint32_t bytes, size_t count, int32_t *wide)
{
    VECTORISE()
    for (size_t i = 0; i < count; i++)
        wide[i] = whole_sample(stored, bytes, i);
}

INLINE void weigh_wholes(const pixel_reader *image, const int32_t *samples, size_t channels,
                         size_t count, int32_t *values)
{
    const int32_t first = (int32_t)image->strip.weights[0],
                  second = (int32_t)image->strip.weights[1];
    const int32_t third = (int32_t)image->strip.weights[2],
                  fourth = (int32_t)image->strip.weights[3];
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        const int32_t *pixel = samples + i * channels;
        values[i] = first * pixel[0] + second * pixel[1] + (channels > 2 ? third * pixel[2] : 0) +
                    (channels > 3 ? fourth * pixel[3] : 0);
    }
}

/* With a constant for the channels, each case becomes its own vector loop. */
INLINE void weigh_colours(const pixel_reader *image, const int32_t *samples, size_t count,
                          int32_t *values)
{
    if (CHANNELS == 2)
        weigh_wholes(image, samples, 2, count, values);
    else if (CHANNELS == 3)
        weigh_wholes(image, samples, 3, count, values);
    else
        weigh_wholes(image, samples, 4, count, values);
}

/* An exact job's values, not yet divided, whatever the mask says. Colours are widened before they
 * are taken apart, since vector units shuffle words far better than bytes. */
INLINE void read_wholes(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                        int32_t *values)
{
    int32_t samples[4 * TR_RUN];
    if (CHANNELS == 1) {
        FOR_INTEGER_TYPE(widen_wholes(pixel_at(image, x, y), bytes, count, values))
        return;
    }
    FOR_INTEGER_TYPE(widen_wholes(pixel_at(image, x, y), bytes, count * CHANNELS, samples))
    weigh_colours(image, samples, count, values);
}

INLINE void widen(global const uint8_t *stored, uint32_t bytes, size_t stride, size_t count,
                  double *samples)
{
    VECTORISE()
    for (size_t i = 0; i < count; i++)
        samples[i] = real_sample(stored, bytes, i * stride);
}

/* Every `stride`th sample, as it is stored. */
INLINE void read_samples(const pixel_reader *image, global const uint8_t *stored, size_t stride,
                         size_t count, double *samples)
{
    if (SAMPLE_BYTES <= 2) {
        FOR_INTEGER_TYPE(widen(stored, bytes, stride, count, samples))
    } else if (SAMPLE_BYTES == 4) {
        widen(stored, 4, stride, count, samples);
    } else {
        widen(stored, 8, stride, count, samples);
    }
}

INLINE void decode_colours(const pixel_reader *image, global const uint8_t *stored, uint32_t bytes,
                           size_t count, double *red, double *green, double *blue)
{
    global const double *light = image->decoded;
    const size_t channels = CHANNELS;
    for (size_t i = 0; i < count; i++, stored += channels * bytes) {
        red[i] = light[whole_sample(stored, bytes, 0)];
        green[i] = light[whole_sample(stored, bytes, 1)];
        blue[i] = light[whole_sample(stored, bytes, 2)];
    }
}

INLINE void part_colours(const int32_t *samples, size_t channels, size_t count, double *red,
                         double *green, double *blue)
{
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        red[i] = samples[i * channels];
        green[i] = samples[i * channels + 1];
        blue[i] = samples[i * channels + 2];
    }
}

INLINE void part_floats(global const float *samples, size_t channels, size_t count, double *red,
                        double *green, double *blue)
{
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        red[i] = real_from_float(samples[i * channels]);
        green[i] = real_from_float(samples[i * channels + 1]);
        blue[i] = real_from_float(samples[i * channels + 2]);
    }
}

INLINE void read_channel(const pixel_reader *image, uint32_t channel, uint32_t x, uint32_t y,
                         uint32_t count, double *samples)
{
    read_samples(image, pixel_at(image, x, y) + channel * SAMPLE_BYTES, CHANNELS, count, samples);
}

/* The first three channels, as they are stored. */
INLINE void read_colours(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                         double *red, double *green, double *blue)
{
    global const uint8_t *stored = pixel_at(image, x, y);
    if (SAMPLE_BYTES <= 2) {
        int32_t samples[4 * TR_RUN];
        FOR_INTEGER_TYPE(widen_wholes(stored, bytes, count * CHANNELS, samples))
        if (CHANNELS == 3)
            part_colours(samples, 3, count, red, green, blue);
        else
            part_colours(samples, 4, count, red, green, blue);
    } else if (SAMPLE_BYTES == 4 && CHANNELS == 3) {
        part_floats((global const float *)stored, 3, count, red, green, blue);
    } else if (SAMPLE_BYTES == 4) {
        part_floats((global const float *)stored, 4, count, red, green, blue);
    } else {
        for (uint32_t channel = 0; channel < 3; channel++)
            widen(stored + 8 * channel, 8, CHANNELS, count,
                  channel == 0   ? red
                  : channel == 1 ? green
                                 : blue);
    }
}

INLINE void read_luma(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                      double *values)
{
    double red[TR_RUN], blue[TR_RUN];
    if (LINEAR) {
        FOR_INTEGER_TYPE(
            decode_colours(image, pixel_at(image, x, y), bytes, count, red, values, blue))
    } else {
        read_colours(image, x, y, count, red, values, blue);
    }
    const tr_strip strip = image->strip;
    VECTORISE()
    for (size_t i = 0; i < count; i++)
        values[i] = tr_luma(&strip, red[i], values[i], blue[i]);
}

/* The values of at most TR_RUN pixels, whatever the mask says. An exact job's are whole, and not
 * yet divided. */
OUTLINE void read_unmasked(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                           double *values)
{
    global const uint8_t *stored = pixel_at(image, x, y);
    if (CHANNELS == 1 && !LINEAR) {
        read_samples(image, stored, 1, count, values);
    } else if (EXACT) {
        int32_t wholes[TR_RUN];
        read_wholes(image, x, y, count, wholes);
        VECTORISE()
        for (size_t i = 0; i < count; i++)
            values[i] = wholes[i];
    } else if (CHANNELS >= 3 && image->strip.picked == TR_PICK_LUMA) {
        read_luma(image, x, y, count, values);
    } else if (LINEAR) {
        stored += image->strip.picked * SAMPLE_BYTES;
        FOR_INTEGER_TYPE(for (size_t i = 0; i < count; i++) values[i] =
                             image->decoded[whole_sample(stored, bytes, i * CHANNELS)])
    } else {
        read_channel(image, image->strip.picked, x, y, count, values);
    }
    if (!CORRECTED)
        return;
    const uint64_t row = (y - image->strip.correction_top_row) * image->strip.correction_pitch;
    global const double *pairs = (global const double *)(image->correction + row) + 2 * (size_t)x;
    VECTORISE()
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - pairs[2 * i]) * pairs[2 * i + 1];
}

/* The same, with NaN for those that the mask leaves out. */
INLINE void read_values(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                        double *values)
{
    read_unmasked(image, x, y, count, values);
    read_next_run(image, x, y, count);
    REPLACE_MASKED(values, x, y, count, NO_VALUE)
}

/* `runs` lists those of the slice, unless it is a whole box. */
INLINE tr_slice_run run_of(global const tr_slice_run *runs, const tr_slice *slice, uint32_t index)
{
    const tr_slice_run row = {slice->left, slice->top + slice->first_run + index, slice->width};
    return slice->width > 0 ? row : runs[index];
}
