/* How a GPU reads pixels: in chunks, several loads at a time. */

/* A chunk is the pixels in one 16-byte load a channel. Rows are padded to whole chunks. */
#define CHUNK (16 / SAMPLE_BYTES)

#define WHOLE_CHUNK ((1U << CHUNK) - 1)

typedef struct {
    uint words[4 * CHANNELS];
    stored_correction corrections[CORRECTED ? CHUNK : 1];
    uint held; /* the mask's bit for each pixel */
} chunk;

/* How many chunks, from 1 to 8, may be loaded at once into so many registers. */
#define CHUNK_WORDS (4 * CHANNELS + CORRECTED * CHUNK * (FRAME_BYTES ? FRAME_BYTES / 2 : 4))
#define CHUNKS_IN(registers)                                                                       \
    (8 * CHUNK_WORDS <= (registers)   ? 8                                                          \
     : 4 * CHUNK_WORDS <= (registers) ? 4                                                          \
     : 2 * CHUNK_WORDS <= (registers) ? 2                                                          \
                                      : 1)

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
#if CORRECTED
    /* As many pixels as one load of 16 bytes holds, if the chunk has so many. */
#define TOGETHER (FRAME_BYTES == 2 && CHUNK >= 4 ? 4 : FRAME_BYTES == 4 ? 2 : 1)
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane += TOGETHER) {
        global const stored_correction *next = correction_row(image, y) + index * CHUNK + lane;
        stored_correction *to = loaded.corrections + lane;
#if TOGETHER == 4
        const uint4 four = *(global const uint4 *)next;
        to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
#elif TOGETHER == 2
        const float4 two = *(global const float4 *)next;
        to[0] = two.lo, to[1] = two.hi;
#else
        *to = *next;
#endif
    }
#endif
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

/* For a word of grey integers: ones in the samples that are `held`, and zeros in the others. */
INLINE uint word_mask(uint held, uint word)
{
    return BITS_TO_SAMPLES(held >> word * CHUNK / 4);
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

INLINE value chunk_value(const pixel_reader *image, const chunk *loaded, uint lane)
{
#if EXACT && SAMPLE_BYTES == 1 && CHANNELS > 1
    /* The bytes are weighed where they lie, two at a time. No weight is above 10,000. */
    const uint first = lane * CHANNELS, end = first + CHANNELS;
    uint sum = 0;
#pragma unroll
    for (uint byte = first & ~1U; byte < end; byte += 2) {
        const uint lower = byte >= first ? image->strip.weights[byte - first] : 0;
        const uint upper = byte + 1 < end ? image->strip.weights[byte + 1 - first] : 0;
        sum = add_weighted(sum, lower | upper << 16, loaded->words[byte / 4], byte & 2);
    }
    return sum;
#else
    sample pixel[CHANNELS];
#pragma unroll
    for (uint channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = chunk_sample(loaded, lane * CHANNELS + channel);
    return value_of(image, pixel, &loaded->corrections[CORRECTED ? lane : 0]);
#endif
}

INLINE bool column_is_inside(const pixel_reader *image, uint x)
{
    return x - image->strip.x < image->strip.width;
}

/* A bit for each pixel of chunk `index` that is from column `left` up to `right`. */
INLINE uint columns_between(uint index, uint left, uint right)
{
    const uint first = index * CHUNK;
    const uint from = clamp(left, first, first + CHUNK), to = clamp(right, first, first + CHUNK);
    return (1U << (to - first)) - (1U << (from - first));
}

INLINE uint columns_inside(const pixel_reader *image, uint index)
{
    return columns_between(index, image->strip.x, image->strip.x + image->strip.width);
}

#define FIRST_CHUNK(strip) ((strip).x / CHUNK)
#define CHUNKS_ACROSS(strip) (((strip).x + (strip).width - 1) / CHUNK - FIRST_CHUNK(strip) + 1)

/* Chunks that lie above each other. A work-item that goes down a pile works out whatever depends on
 * the columns only once, and its neighbours read the rest of each memory transaction. */
typedef struct {
    uint index, top, bottom;
} pile;

/* Chunks from `first`, so many `across`, in the rows from `top` up to `bottom`. */
typedef struct {
    uint first, across, top, bottom;
} block;

/* Taller piles would share uneven work out less fairly. */
#define MOST_PILE_ROWS 16

/* Cuts a block into piles, as many for each of the `workers`, and finds one of them. False if there
 * are no more. */
INLINE bool find_pile(block all, uint workers, uint number, pile *found)
{
    const uint layers = max(workers / all.across, 1U);
    const uint share = (all.bottom - all.top + layers - 1) / layers;
    const uint turns = (share + MOST_PILE_ROWS - 1) / MOST_PILE_ROWS;
    const uint rows = (share + turns - 1) / turns;
    found->index = all.first + number % all.across;
    found->top = all.top + number / all.across * rows;
    found->bottom = min(found->top + rows, all.bottom);
    return found->top < all.bottom;
}

/* Loads `count` chunks from row y down. Those from `bottom` on are the last row again. */
INLINE void load_chunks(chunk *loaded, const uint count, const pixel_reader *image, uint index,
                        uint y, uint bottom)
{
#pragma unroll
    for (uint row = 0; row < count; row++)
        loaded[row] = load_chunk(image, index, min(y + row, bottom - 1));
}

/* A kernel with much arithmetic has no registers left for the loads that would keep the memory
 * busy, so it has the rows below fetched into the cache. */
#define ROWS_AHEAD 4

INLINE void fetch_chunk(const pixel_reader *image, uint index, uint y)
{
    fetch_early((global const uchar *)row_at(image, y) + index * 16 * CHANNELS);
}

/* Runs `statement` with each chunk `loaded` of a pile and its row `y`, while `wanted`. The loads of
 * the next chunks, so many `in_flight`, are under way meanwhile. */
#define FOR_CHUNKS_OF(its_pile, in_flight, wanted, statement)                                      \
    chunk coming[in_flight];                                                                       \
    load_chunks(coming, in_flight, image, (its_pile).index, (its_pile).top, (its_pile).bottom);    \
    _Pragma("unroll 1") for (uint upper = (its_pile).top; upper < (its_pile).bottom && (wanted);   \
                             upper += (in_flight))                                                 \
    {                                                                                              \
        if ((in_flight) == 1)                                                                      \
            fetch_chunk(image, (its_pile).index, min(upper + ROWS_AHEAD, (its_pile).bottom - 1));  \
        chunk batch[in_flight];                                                                    \
        _Pragma("unroll") for (uint row = 0; row < (in_flight); row++) batch[row] = coming[row];   \
        if (upper + (in_flight) < (its_pile).bottom)                                               \
            load_chunks(coming, in_flight, image, (its_pile).index, upper + (in_flight),           \
                        (its_pile).bottom);                                                        \
        _Pragma("unroll") for (uint row = 0; row < (in_flight); row++)                             \
        {                                                                                          \
            const chunk *const loaded = &batch[row];                                               \
            const uint y = upper + row;                                                            \
            if (y < (its_pile).bottom) {                                                           \
                statement;                                                                         \
            }                                                                                      \
        }                                                                                          \
    }

#define FOR_LANES_OF(held, name, statement)                                                        \
    _Pragma("unroll") for (uint lane = 0; lane < CHUNK; lane++)                                    \
    {                                                                                              \
        const value name = chunk_value(image, loaded, lane);                                       \
        if (((held) >> lane & 1) && value_is_finite(name))                                         \
            statement;                                                                             \
    }

/* Only the chunks on a border pay for leaving pixels out. */
#define FOR_VALUES_OF(held, name, statement)                                                       \
    if ((held) == WHOLE_CHUNK) {                                                                   \
        FOR_LANES_OF(WHOLE_CHUNK, name, statement)                                                 \
    } else {                                                                                       \
        FOR_LANES_OF(held, name, statement)                                                        \
    }

INLINE pile upside_down(pile upright, block all)
{
    const pile turned = {upright.index, all.top + all.bottom - upright.bottom,
                         all.top + all.bottom - upright.top};
    return turned;
}

#define VALUES_IN_FLIGHT (EXACT ? CHUNKS_IN(16) : 1)

/* Runs `statement` with each value `name` that counts in this work-item's share of the strip, for
 * operations to which positions and order mean nothing. It stops soon after `enough` is true. It
 * begins at the bottom, which a pass just before it has left in the cache. */
#define FOR_MY_VALUES(name, enough, statement)                                                     \
    const block all = {FIRST_CHUNK(strip), CHUNKS_ACROSS(strip), strip.y, strip.y + strip.height}; \
    pile next;                                                                                     \
    for (uint number = get_global_id(0); find_pile(all, get_global_size(0), number, &next);        \
         number += get_global_size(0)) {                                                           \
        next = upside_down(next, all);                                                             \
        const uint inside = columns_inside(image, next.index);                                     \
        FOR_CHUNKS_OF(next, VALUES_IN_FLIGHT, !(enough),                                           \
                      FOR_VALUES_OF(inside & loaded->held, name, statement))                       \
    }

/* Adds to a total of up to 48 bits in two words, which the host joins: devices need not have
 * atomics of 64 bits. It may have 65,536 parts. */
INLINE void add_to_wide_total(global uint *words, uint apart, ulong more)
{
    atomic_add(words, (uint)more & 0xFFFF);
    atomic_add(words + apart, (uint)(more >> 16));
}
