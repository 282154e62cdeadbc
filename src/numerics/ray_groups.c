/* The mask is halved again and again into cells so small that all the pixels of one are within the
 * angle of each other. Union-find then joins the cells that have such a pair between them. The
 * count of cells follows the solid angle and not the pixels, and most pairs are settled by their
 * bounds, so the answer is exact and few rays are ever worked out. */
#include "numerics/ray_groups.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define MIXED UINT32_MAX

/* Some of the mask's pixels: their smallest rectangle, and a bound on their rays. */
typedef struct {
    tr_rect area;
    tr_ray_box rays;
} patch;

typedef struct {
    patch pixels;
    uint32_t halves; /* the index of the first of two, or 0 for a cell */
    uint32_t parent; /* of a cell, for union-find */
    uint32_t root;   /* in the end, that of all the cells below, or MIXED */
    uint32_t group;  /* of a root: its place in the list plus 1, or 0 until it has one */
} node;

typedef struct {
    const tr_mask *mask;
    const tr_lens *lens;
    double reach; /* the square of the chord between rays that are the angle apart */
    node *nodes;
    uint32_t count;
} grouping;

/* The columns of `area` that have a pixel, among the 64 from column 64 × `word`. */
static uint64_t columns_held(const tr_mask *mask, tr_rect area, uint32_t word)
{
    const uint32_t left = 64 * word, from = TR_MAX((uint32_t)area.x, left) - left;
    const uint32_t end = TR_MIN((uint32_t)area.x + area.width - left, 64);
    const uint64_t wanted = UINT64_MAX << from & UINT64_MAX >> (64 - end);
    const uint64_t *words = tr_mask_word(mask, left, (uint32_t)area.y);
    uint64_t held = 0;
    for (size_t row = 0; row < area.height && held != wanted; row++)
        held |= words[row * mask->row_words] & wanted;
    return held;
}

static bool row_is_empty(const tr_mask *mask, tr_rect area, uint32_t y)
{
    const uint32_t end = (uint32_t)area.x + area.width;
    return tr_mask_seek(mask, (uint32_t)area.x, end, y, true) == end;
}

/* The area must have a pixel. */
static patch patch_in(const grouping *work, tr_rect area)
{
    for (; row_is_empty(work->mask, area, (uint32_t)area.y); area.y++)
        area.height--;
    while (row_is_empty(work->mask, area, (uint32_t)area.y + area.height - 1))
        area.height--;
    uint32_t first = (uint32_t)area.x / 64, last = ((uint32_t)area.x + area.width - 1) / 64;
    uint64_t left, right;
    while (!(left = columns_held(work->mask, area, first)))
        first++;
    while (!(right = columns_held(work->mask, area, last)))
        last--;
    area.x = (int32_t)(64 * first) + __builtin_ctzll(left);
    area.width = 64 * last + 64 - (uint32_t)__builtin_clzll(right) - (uint32_t)area.x;
    return (patch){area, tr_lens_bound_rays(work->lens, area)};
}

/* A patch has a pixel on each of its edges, so neither half is empty. */
static patch half_of(const grouping *work, const patch *whole, uint32_t which)
{
    tr_rect area = whole->area;
    const bool wide = area.width >= area.height;
    uint32_t *length = wide ? &area.width : &area.height;
    *(wide ? &area.x : &area.y) += (int32_t)(which * (*length / 2));
    *length = (*length + which) / 2;
    return patch_in(work, area);
}

/* The squares of the least and the greatest chord that there can be between two patches' rays. */
static double nearest(const patch *a, const patch *b)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap =
            TR_MAX(a->rays.low[axis] - b->rays.high[axis], b->rays.low[axis] - a->rays.high[axis]);
        square += gap > 0 ? gap * gap : 0;
    }
    return square;
}

static double farthest(const patch *a, const patch *b)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double span =
            TR_MAX(a->rays.high[axis] - b->rays.low[axis], b->rays.high[axis] - a->rays.low[axis]);
        square += span * span;
    }
    return square;
}

/* Each call halves a patch, so they nest at most 80 deep. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool have_near_pair(const grouping *work, const patch *a, const patch *b)
{
    if (nearest(a, b) > work->reach)
        return false;
    if (farthest(a, b) <= work->reach)
        return true;
    if (farthest(a, a) < farthest(b, b) || tr_rect_area(a->area) == 1)
        return tr_rect_area(b->area) > 1 && have_near_pair(work, b, a);
    const patch halves[] = {half_of(work, a, 0), half_of(work, a, 1)};
    const bool second_first = nearest(&halves[1], b) < nearest(&halves[0], b);
    return have_near_pair(work, &halves[second_first], b) ||
           have_near_pair(work, &halves[!second_first], b);
}

static bool add_node(grouping *work, patch pixels, tr_error *error)
{
    if (!tr_grow(&work->nodes, work->count, sizeof(node), error))
        return false;
    work->nodes[work->count] = (node){.pixels = pixels, .parent = work->count};
    work->count++;
    return true;
}

static bool cut_into_cells(grouping *work, tr_error *error)
{
    bool done = add_node(work, patch_in(work, work->mask->box), error);
    for (uint32_t i = 0; done && i < work->count; i++) {
        const patch whole = work->nodes[i].pixels;
        if (farthest(&whole, &whole) <= work->reach)
            continue;
        work->nodes[i].halves = work->count;
        done = add_node(work, half_of(work, &whole, 0), error) &&
               add_node(work, half_of(work, &whole, 1), error);
    }
    return done;
}

static uint32_t root_of(node *nodes, uint32_t cell)
{
    while (nodes[cell].parent != cell)
        cell = nodes[cell].parent = nodes[nodes[cell].parent].parent;
    return cell;
}

/* Joins the cells below one node to those below another. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void join_near(const grouping *work, uint32_t first, uint32_t second)
{
    node *nodes = work->nodes;
    const node *a = &nodes[first], *b = &nodes[second];
    if (nearest(&a->pixels, &b->pixels) > work->reach ||
        (a->root != MIXED && b->root != MIXED &&
         root_of(nodes, a->root) == root_of(nodes, b->root)))
        return;
    if (!a->halves && !b->halves) {
        if (have_near_pair(work, &a->pixels, &b->pixels))
            nodes[root_of(nodes, first)].parent = root_of(nodes, second);
        return;
    }
    const bool split_first = a->halves && (!b->halves || first < second);
    for (uint32_t half = 0; half < 2; half++)
        join_near(work, (split_first ? a : b)->halves + half, split_first ? second : first);
}

/* Its halves' roots must be known. */
static void find_root(node *nodes, uint32_t index)
{
    const uint32_t halves = nodes[index].halves;
    const uint32_t a = halves ? nodes[halves].root : index;
    const uint32_t b = halves ? nodes[halves + 1].root : index;
    const bool one = a != MIXED && b != MIXED && root_of(nodes, a) == root_of(nodes, b);
    nodes[index].root = one ? root_of(nodes, a) : MIXED;
}

/* Halves come after their whole, so going backwards takes the small joins first. */
static void join_cells(const grouping *work)
{
    for (uint32_t i = work->count; i-- > 0;) {
        if (work->nodes[i].halves)
            join_near(work, work->nodes[i].halves, work->nodes[i].halves + 1);
        find_root(work->nodes, i);
    }
    for (uint32_t i = work->count; i-- > 0;)
        find_root(work->nodes, i);
}

/* Adds the pixels of row y below a node to their groups, from the left. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool collect_row(const grouping *work, const node *from, uint32_t y, tr_regions *groups,
                        tr_error *error)
{
    const tr_rect area = from->pixels.area;
    if (y - (uint32_t)area.y >= area.height)
        return true;
    if (from->root == MIXED)
        return collect_row(work, &work->nodes[from->halves], y, groups, error) &&
               collect_row(work, &work->nodes[from->halves + 1], y, groups, error);
    node *root = &work->nodes[from->root];
    const uint32_t right = (uint32_t)area.x + area.width;
    for (uint32_t x = (uint32_t)area.x, end;
         (x = tr_mask_seek(work->mask, x, right, y, true)) < right; x = end) {
        end = tr_mask_seek(work->mask, x, right, y, false);
        if (!root->group && !tr_regions_add(groups, &(tr_region){0}, error))
            return false;
        root->group = root->group ? root->group : groups->count;
        if (!tr_region_add_run(&groups->items[root->group - 1], (tr_pixel_run){x, y, end - x},
                               error))
            return false;
    }
    return true;
}

tr_regions *tr_group_by_angle(const tr_mask *mask, const tr_lens *lens, double angle,
                              tr_error *error)
{
    const double chord = 2 * sin(angle / 2);
    grouping work = {mask, lens, chord * chord, NULL, 0};
    const tr_rect box = mask->box;
    uint32_t y = (uint32_t)box.y;
    while (y - (uint32_t)box.y < box.height && row_is_empty(mask, box, y))
        y++;
    tr_regions *groups = tr_regions_new(error);
    if (!groups || y - (uint32_t)box.y == box.height)
        return groups;
    bool done = cut_into_cells(&work, error);
    if (done)
        join_cells(&work);
    for (; done && y - (uint32_t)box.y < box.height; y++)
        done = collect_row(&work, work.nodes, y, groups, error);
    free(work.nodes);
    if (done)
        return groups;
    tr_regions_unref(groups);
    return NULL;
}
