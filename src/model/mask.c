#include "model/mask.h"

#include "base/memory.h"
#include "base/vectorised.h"

#include <stdlib.h>

#define INDEX_WORDS 8

static uint32_t first_word(tr_rect area)
{
    return (uint32_t)area.x / 64;
}

static uint32_t words_across(tr_rect area)
{
    return ((uint32_t)area.x + area.width - 1) / 64 - first_word(area) + 1;
}

/* The bits of an area's word number `index` that lie in the area. */
static uint64_t bits_inside(tr_rect area, uint32_t index)
{
    const uint32_t last = (uint32_t)area.x + area.width - 1;
    return (index == 0 ? UINT64_MAX << (uint32_t)area.x % 64 : UINT64_MAX) &
           (index + 1 == words_across(area) ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX);
}

tr_mask *tr_mask_new(tr_rect box, tr_error *error)
{
    static _Atomic uint64_t last_id;
    tr_mask *mask = tr_alloc(1, sizeof *mask, error);
    if (!mask)
        return NULL;
    mask->box = box;
    mask->id = atomic_fetch_add(&last_id, 1) + 1;
    mask->row_words = words_across(box);
    atomic_init(&mask->references, 1);
    mask->words = tr_alloc((uint64_t)mask->row_words * box.height, sizeof *mask->words, error);
    if (mask->words)
        return mask;
    free(mask);
    return NULL;
}

tr_mask *tr_mask_ref(tr_mask *mask)
{
    if (mask)
        atomic_fetch_add(&mask->references, 1);
    return mask;
}

void tr_mask_unref(tr_mask *mask)
{
    if (mask && atomic_fetch_sub(&mask->references, 1) == 1) {
        free(mask->words);
        free(mask->index);
        free(mask);
    }
}

void tr_mask_fill(tr_mask *mask, tr_rect area, bool set)
{
    area = tr_rect_intersect(area, mask->box);
    for (uint32_t row = 0; row < area.height; row++) {
        uint64_t *words = tr_mask_word(mask, (uint32_t)area.x, (uint32_t)area.y + row);
        for (uint32_t i = 0, count = words_across(area); i < count; i++)
            words[i] = set ? words[i] | bits_inside(area, i) : words[i] & ~bits_inside(area, i);
    }
}

void tr_mask_keep_sites(tr_mask *mask, tr_sites sites)
{
    const uint64_t even_pixels = UINT64_MAX / 3;
    const tr_rect box = mask->box;
    for (uint32_t y = (uint32_t)box.y; y < (uint32_t)box.y + box.height; y++) {
        const uint64_t kept = (tr_sites_hold(sites, 0, y) ? even_pixels : 0) |
                              (tr_sites_hold(sites, 1, y) ? ~even_pixels : 0);
        uint64_t *words = tr_mask_word(mask, (uint32_t)box.x, y);
        for (size_t i = 0; i < mask->row_words; i++)
            words[i] &= kept;
    }
}

void tr_mask_intersect(tr_mask *mask, const tr_mask *other)
{
    if (!other)
        return;
    const tr_rect box = mask->box;
    for (uint32_t y = (uint32_t)box.y; y < (uint32_t)box.y + box.height; y++) {
        uint64_t *words = tr_mask_word(mask, (uint32_t)box.x, y);
        const bool has_row = y - (uint32_t)other->box.y < other->box.height;
        const uint64_t *others = has_row ? tr_mask_word(other, (uint32_t)other->box.x, y) : NULL;
        for (uint32_t i = 0; i < mask->row_words; i++) {
            /* Left of the other box this wraps round, and so is out of range too. */
            const uint32_t index = first_word(box) + i - first_word(other->box);
            words[i] &= has_row && index < other->row_words ? others[index] : 0;
        }
    }
}

static size_t index_pitch(const tr_mask *mask)
{
    return mask->row_words / INDEX_WORDS + 2;
}

/* Only the newer instruction sets count a word's bits in one step. */
TR_VECTORISED bool tr_mask_index(tr_mask *mask, tr_error *error)
{
    const size_t pitch = index_pitch(mask);
    if (!(mask->index = tr_alloc((uint64_t)pitch * mask->box.height, sizeof *mask->index, error)))
        return false;
    for (size_t row = 0; row < mask->box.height; row++) {
        const uint64_t *words = mask->words + row * mask->row_words;
        uint32_t *before = mask->index + row * pitch, count = 0;
        for (size_t block = 1, i = 0; block < pitch; block++) {
            for (; i < TR_MIN(block * INDEX_WORDS, mask->row_words); i++)
                count += (uint32_t)__builtin_popcountll(words[i]);
            before[block] = count;
        }
    }
    return true;
}

/* How many of a row's bits are set from the start of word `first` up to bit number `end`. */
TR_INLINE uint32_t count_bits(const uint64_t *words, uint32_t first, uint32_t end)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < end / 64; i++)
        count += (uint32_t)__builtin_popcountll(words[i]);
    if (end % 64 != 0)
        count += (uint32_t)__builtin_popcountll(words[end / 64] << (64 - end % 64));
    return count;
}

/* The same from the row's start. */
TR_INLINE uint32_t count_by_index(const uint64_t *words, const uint32_t *index, uint32_t end)
{
    const uint32_t block = end / 64 / INDEX_WORDS;
    const bool is_empty = index[block] == index[block + 1];
    return index[block] + (is_empty ? 0 : count_bits(words, block * INDEX_WORDS, end));
}

TR_VECTORISED uint64_t tr_mask_count(const tr_mask *mask, tr_rect area)
{
    if (!mask)
        return tr_rect_area(area);
    area = tr_rect_intersect(area, mask->box);
    if (tr_rect_is_empty(area))
        return 0;
    const uint32_t left = (uint32_t)area.x - 64 * first_word(mask->box), right = left + area.width;
    const size_t top = (size_t)(area.y - mask->box.y);
    uint64_t count = 0;
    for (size_t row = top; row < top + area.height; row++) {
        const uint64_t *words = mask->words + row * mask->row_words;
        const uint32_t *index = mask->index ? mask->index + row * index_pitch(mask) : NULL;
        count += index ? count_by_index(words, index, right) - count_by_index(words, index, left)
                       : count_bits(words, left / 64, right) - count_bits(words, left / 64, left);
    }
    return count;
}

/* The word of a row that holds pixel x, with every pixel beyond the box set. */
static uint64_t padded_word(const tr_mask *mask, int64_t x, int64_t y)
{
    const tr_rect box = mask->box;
    const int64_t index = (x < 0 ? -1 : x / 64) - first_word(box);
    if (index < 0 || index >= (int64_t)mask->row_words || y < box.y ||
        y >= (int64_t)box.y + box.height)
        return UINT64_MAX;
    return tr_mask_word(mask, (uint32_t)box.x, (uint32_t)y)[index] |
           ~bits_inside(box, (uint32_t)index);
}

tr_mask *tr_mask_erode(const tr_mask *mask, tr_rect box, tr_error *error)
{
    tr_mask *inner = tr_mask_new(box, error);
    for (int64_t y = box.y; inner && y < (int64_t)box.y + box.height; y++)
        for (uint32_t i = 0; i < inner->row_words; i++) {
            const int64_t x = 64 * (int64_t)(first_word(box) + i);
            const uint64_t own = padded_word(mask, x, y);
            tr_mask_word(inner, (uint32_t)box.x, (uint32_t)y)[i] =
                bits_inside(box, i) & own & padded_word(mask, x, y - 1) &
                padded_word(mask, x, y + 1) & (own << 1 | padded_word(mask, x - 64, y) >> 63) &
                (own >> 1 | padded_word(mask, x + 64, y) << 63);
        }
    return inner;
}
