/* Each run has an upright side at its left and at its right, and each side has two ends. Along the
 * line between two rows, the ends that lie on it join in pairs from left to right. */
#include "formats/regions/border.h"

#include "base/memory.h"

#include <stdlib.h>

/* A side is 2 × its run + whether it is the right one; an end is 2 × its side + whether it is the
 * lower one. */
#define FOLLOWED UINT32_MAX

static uint32_t side_x(const tr_region *region, uint32_t side)
{
    const tr_pixel_run run = tr_region_run(region, side / 2);
    return run.x + (side % 2 ? run.length : 0);
}

/* Orders ends from top to bottom, and then from left to right. */
static uint64_t place_of(const tr_region *region, uint32_t end)
{
    return (uint64_t)(tr_region_run(region, end / 4).y + end % 2) << 32 | side_x(region, end / 2);
}

/* The upper ends are in order already, and so are the lower, so this merges the two. */
static void pair_ends(const tr_region *region, uint32_t end_count, uint32_t *partners)
{
    uint32_t next[2] = {0, 1};
    for (uint32_t paired = 0; paired < end_count; paired += 2) {
        uint32_t pair[2];
        for (size_t i = 0; i < 2; i++) {
            const bool lower =
                next[0] == end_count || place_of(region, next[1]) < place_of(region, next[0]);
            pair[i] = next[lower];
            next[lower] += 2;
        }
        partners[pair[0]] = pair[1];
        partners[pair[1]] = pair[0];
    }
}

static bool follow_loop(const tr_region *region, uint32_t end, uint32_t *partners,
                        tr_roi_path *path, tr_error *error)
{
    while (partners[end] != FOLLOWED) {
        const uint32_t partner = partners[end], y = (uint32_t)(place_of(region, end) >> 32);
        const uint32_t from = side_x(region, end / 2), to = side_x(region, partner / 2);
        if (from != to &&
            !(tr_roi_path_add(path, from, y, error) && tr_roi_path_add(path, to, y, error)))
            return false;
        partners[end] = partners[partner] = FOLLOWED;
        end = partner ^ 1;
    }
    return tr_roi_path_end_loop(path, error);
}

bool tr_trace_border(const tr_region *region, tr_roi_path *path, tr_error *error)
{
    const uint32_t end_count = 4 * (uint32_t)tr_region_run_count(region);
    uint32_t *partners = tr_alloc(end_count, sizeof *partners, error);
    bool done = partners != NULL;
    if (done)
        pair_ends(region, end_count, partners);
    for (uint32_t end = 0; done && end < end_count; end += 2)
        done = partners[end] == FOLLOWED || follow_loop(region, end, partners, path, error);
    free(partners);
    return done;
}
