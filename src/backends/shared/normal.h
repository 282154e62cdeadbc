/* The average normal. A part of ../shared.h. */

/* A texel is its samples less `centre`, unscaled. The squares are of lengths in those units. */
typedef struct {
    real centre;
    real unit_square;
    real least_square;              /* a shorter texel is skipped */
    real short_square, long_square; /* outside these it is far from unit length */
    real slope_x, slope_y;          /* for a difference of 1 in value between neighbouring pixels */
    uint32_t as_map, rebuild_z, x_in_alpha;
} tr_normal_settings;

INLINE uint32_t tr_normal_x_channel(const tr_normal_settings *map, uint32_t channels)
{
    return map->x_in_alpha ? channels - 1 : 0;
}

INLINE uint32_t tr_normal_y_channel(const tr_normal_settings *map, uint32_t channels)
{
    return map->x_in_alpha && channels == 2 ? 0 : 1;
}

typedef struct {
    real x, y, z;
    uint64_t count, skipped, off_unit;
} tr_normal_accumulator;

INLINE void tr_normal_accumulator_merge(tr_normal_accumulator *mine,
                                        const tr_normal_accumulator *other)
{
    mine->x = real_add(mine->x, other->x);
    mine->y = real_add(mine->y, other->y);
    mine->z = real_add(mine->z, other->z);
    mine->count += other->count;
    mine->skipped += other->skipped;
    mine->off_unit += other->off_unit;
}
