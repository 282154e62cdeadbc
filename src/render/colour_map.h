/* Ramps of colour from dark to light, each worked out from a formula. */
#pragma once

#include <stdint.h>

#define TR_MAP_LEVELS 256

typedef enum {
    TR_MAP_GREY,
    TR_MAP_LAGOON,
    TR_MAP_EMBER,
    TR_MAP_CUBEHELIX,
    TR_MAP_COUNT,
} tr_colour_map;

/* Indexed by the enum, and ending in NULL. */
extern const char *const tr_colour_map_names[];

/* Its TR_MAP_LEVELS colours, as 0xFFRRGGBB in sRGB. Never freed. */
const uint32_t *tr_colour_map_table(tr_colour_map map);
