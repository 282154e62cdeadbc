/* A Bayer mosaic: each pixel, or site, of a grey image was behind a red, a green or a blue filter.
 */
#pragma once

#include "model/rect.h"

#include <stdbool.h>
#include <stdint.h>

/* Named by the four sites at the image's origin, in reading order. */
typedef enum {
    TR_MOSAIC_NONE,
    TR_MOSAIC_RGGB,
    TR_MOSAIC_GRBG,
    TR_MOSAIC_GBRG,
    TR_MOSAIC_BGGR,
} tr_mosaic;

/* "" for none, "RGGB", … */
const char *tr_mosaic_name(tr_mosaic mosaic);

/* In either case. TR_MOSAIC_NONE for any other text. */
tr_mosaic tr_mosaic_from_name(const char *name);

/* The mosaic that has a red site at this pixel. */
static inline tr_mosaic tr_mosaic_with_red_at(uint32_t x, uint32_t y)
{
    return (tr_mosaic)(TR_MOSAIC_RGGB + x % 2 + 2 * (y % 2));
}

/* Where its first red site is: 0 or 1. */
static inline uint32_t tr_mosaic_red_x(tr_mosaic mosaic)
{
    return (uint32_t)(mosaic - TR_MOSAIC_RGGB) % 2;
}

static inline uint32_t tr_mosaic_red_y(tr_mosaic mosaic)
{
    return (uint32_t)(mosaic - TR_MOSAIC_RGGB) / 2;
}

/* The colour at a site: 0 for red, 1 for green and 2 for blue, as TIFF numbers them too. */
static inline uint8_t tr_mosaic_colour(tr_mosaic mosaic, uint32_t x, uint32_t y)
{
    return (uint8_t)((x + tr_mosaic_red_x(mosaic)) % 2 + (y + tr_mosaic_red_y(mosaic)) % 2);
}

/* Some of the four sites that repeat, as a bit for each. 0 stands for every pixel of any image. */
typedef uint32_t tr_sites;

static inline tr_sites tr_site_at(uint32_t x, uint32_t y)
{
    return 1U << (x % 2 + 2 * (y % 2));
}

static inline bool tr_sites_hold(tr_sites sites, uint32_t x, uint32_t y)
{
    return !sites || sites & tr_site_at(x, y);
}

/* How many pixels of an area in the image are such sites. */
uint64_t tr_sites_count(tr_sites sites, tr_rect area);
