#include "formats/png/filter.h"

#include "base/vectorised.h"

#include <string.h>

enum {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,
};

/* Each pixel waits for the one on its left, so only its own bytes can be worked on side by side. */
typedef uint8_t pixel_bytes __attribute__((vector_size(8)));
typedef int16_t pixel __attribute__((vector_size(16)));

TR_INLINE pixel load(const uint8_t *bytes)
{
    pixel_bytes narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, pixel);
}

TR_INLINE pixel choose(pixel condition, pixel yes, pixel no)
{
    return (condition & yes) | (~condition & no);
}

/* Paeth's predictor is whichever neighbour is nearest to left + up - corner. That is `left`, unless
 * it lies between two bounds; there it is `up` or the corner, by its side of a third. None of the
 * three depends on `left`, so little work waits for it. */
TR_INLINE pixel paeth(pixel left, pixel up, pixel corner)
{
    const pixel rise = up - corner, falls = rise < 0;
    const pixel far = corner - 2 * rise, middle = corner - ((rise - falls) >> 1);
    const pixel low = choose(falls, up, far), high = choose(falls, far, up);
    const pixel takes_corner = (left > middle - 1 - falls) ^ ~falls;
    return choose((left > low) & (left < high), choose(takes_corner, corner, up), left);
}

/* Inlined with constants for the filter and the step, each case becomes its own loop. */
TR_INLINE void restore(uint8_t filter, uint8_t *row, const uint8_t *above, size_t length,
                       size_t step)
{
    pixel left = {0}, corner = {0};
    for (size_t x = 0; x < length; x += step) {
        const pixel up = load(above + x);
        const pixel predicted = filter == FILTER_SUB       ? left
                                : filter == FILTER_AVERAGE ? (left + up) >> 1
                                                           : paeth(left, up, corner);
        left = (load(row + x) + predicted) & UINT8_MAX;
        corner = up;
        const pixel_bytes bytes = __builtin_convertvector(left, pixel_bytes);
        memcpy(row + x, &bytes, step);
    }
}

TR_INLINE void restore_any(uint8_t filter, uint8_t *row, const uint8_t *above, size_t length,
                           size_t step)
{
    if (filter == FILTER_SUB)
        restore(FILTER_SUB, row, above, length, step);
    else if (filter == FILTER_AVERAGE)
        restore(FILTER_AVERAGE, row, above, length, step);
    else
        restore(FILTER_PAETH, row, above, length, step);
}

TR_VECTORISED static void unfilter(uint8_t filter, uint8_t *restrict row,
                                   const uint8_t *restrict above, size_t length, size_t step)
{
    if (filter == FILTER_UP)
        for (size_t x = 0; x < length; x++)
            row[x] += above[x];
    else if (step == 1)
        restore_any(filter, row, above, length, 1);
    else if (step == 2)
        restore_any(filter, row, above, length, 2);
    else if (step == 3)
        restore_any(filter, row, above, length, 3);
    else if (step == 4)
        restore_any(filter, row, above, length, 4);
    else if (step == 6)
        restore_any(filter, row, above, length, 6);
    else
        restore_any(filter, row, above, length, 8);
}

bool tr_png_unfilter(uint8_t filter, uint8_t *row, const uint8_t *above, size_t length, size_t step)
{
    if (filter > FILTER_PAETH)
        return false;
    if (filter != FILTER_NONE)
        unfilter(filter, row, above, length, step);
    return true;
}
