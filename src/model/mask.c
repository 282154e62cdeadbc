#include "model/mask.h"

#include "base/memory.h"
#include "base/vectorised.h"

#include <stdlib.h>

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
        free(mask->spans);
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

bool tr_mask_find_spans(tr_mask *mask, tr_error *error)
{
    const tr_rect box = mask->box;
    if (!(mask->spans = tr_alloc(box.height, sizeof *mask->spans, error)))
        return false;
    for (uint32_t row = 0; row < box.height; row++) {
        const uint64_t *words = mask->words + row * mask->row_words;
        uint32_t first = 0, end = (uint32_t)mask->row_words;
        while (first < end && words[first] == 0)
            first++;
        while (first < end && words[end - 1] == 0)
            end--;
        mask->spans[row].first = 64 * (first_word(box) + first);
        mask->spans[row].end = 64 * (first_word(box) + end);
    }
    return true;
}

/* Only the newer instruction sets count a word's bits in one step. */
TR_VECTORISED uint64_t tr_mask_count(const tr_mask *mask, tr_rect area)
{
    if (!mask)
        return tr_rect_area(area);
    area = tr_rect_intersect(area, mask->box);
    uint64_t count = 0;
    for (int32_t y = area.y; y < area.y + (int32_t)area.height; y++) {
        uint32_t left = (uint32_t)area.x, right = left + area.width;
        if (mask->spans) {
            left = TR_MAX(left, mask->spans[y - mask->box.y].first);
            right = TR_MIN(right, mask->spans[y - mask->box.y].end);
        }
        if (left >= right)
            continue;
        const tr_rect row = {(int32_t)left, y, right - left, 1};
        const uint64_t *words = tr_mask_word(mask, left, (uint32_t)y);
        for (uint32_t i = 0, across = words_across(row); i < across; i++)
            if (words[i] != 0)
                count += (uint64_t)__builtin_popcountll(words[i] & bits_inside(row, i));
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
