/* Union-find over the mask's runs: each run is joined to those that it touches in the row above. */
#include "numerics/components.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    tr_pixel_run run;
    uint32_t parent; /* never a later run, so a set's root is its first */
    uint64_t area;   /* of the whole set, in a root */
    uint32_t region; /* the set's place in the list, in a root that is kept */
} node;

typedef struct {
    node *nodes;
    uint32_t count; /* a frame has at most 2³² pixels, and so at most 2³¹ runs */
} forest;

static uint32_t root_of(node *nodes, uint32_t index)
{
    while (nodes[index].parent != index)
        index = nodes[index].parent = nodes[nodes[index].parent].parent;
    return index;
}

static void join(node *nodes, uint32_t a, uint32_t b)
{
    a = root_of(nodes, a);
    b = root_of(nodes, b);
    if (a == b)
        return;
    nodes[TR_MIN(a, b)].area += nodes[TR_MAX(a, b)].area;
    nodes[TR_MAX(a, b)].parent = TR_MIN(a, b);
}

/* The runs from `above` on are those of the row before. */
static bool add_row(forest *all, const tr_mask *mask, uint32_t y, uint32_t above, tr_error *error)
{
    const uint32_t own = all->count, right = (uint32_t)mask->box.x + mask->box.width;
    for (uint32_t x = tr_mask_seek(mask, (uint32_t)mask->box.x, right, y, true); x < right;) {
        const uint32_t end = tr_mask_seek(mask, x, right, y, false), index = all->count;
        if (!tr_grow(&all->nodes, all->count, sizeof(node), error))
            return false;
        node *nodes = all->nodes;
        nodes[all->count++] = (node){{x, y, end - x}, index, end - x, 0};
        while (above < own && nodes[above].run.x + nodes[above].run.length < x)
            above++;
        for (uint32_t other = above; other < own && nodes[other].run.x <= end; other++)
            join(nodes, other, index);
        x = tr_mask_seek(mask, end, right, y, true);
    }
    return true;
}

static bool collect(const forest *all, uint64_t least_area, tr_regions *regions, tr_error *error)
{
    for (uint32_t i = 0; i < all->count; i++) {
        node *root = &all->nodes[root_of(all->nodes, i)];
        if (root->area < least_area)
            continue;
        if (root == &all->nodes[i]) {
            /* Not tr_regions_add(), whose limit is for users' regions: a sky has more stars. */
            if (!tr_grow(&regions->items, regions->count, sizeof(tr_region), error))
                return false;
            regions->items[root->region = regions->count++] = (tr_region){0};
        }
        if (!tr_region_add_run(&regions->items[root->region], all->nodes[i].run, error))
            return false;
    }
    return true;
}

tr_regions *tr_find_components(const tr_mask *mask, uint64_t least_area, tr_error *error)
{
    forest all = {0};
    tr_regions *regions = tr_regions_new(error);
    bool done = regions != NULL;
    for (uint32_t row = 0, above = 0; done && row < mask->box.height; row++) {
        const uint32_t own = all.count;
        done = add_row(&all, mask, (uint32_t)mask->box.y + row, above, error);
        above = own;
    }
    done = done && collect(&all, least_area, regions, error);
    free(all.nodes);
    if (done)
        return regions;
    tr_regions_unref(regions);
    return NULL;
}
