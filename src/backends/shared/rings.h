/* The rings of a radial profile. A part of ../shared.h. */

/* The rings about x, y that a region touches. They are told apart by squares of distances, which
 * every device works out alike. */
typedef struct {
    real x, y;
    uint32_t first, count;
    uint32_t with_spread; /* otherwise only sums and counts are wanted */
    uint32_t unused;
} tr_rings;

typedef struct {
    real sum, count;
} tr_ring_sum;

INLINE real tr_rings_square(const tr_rings *rings, int x, int y)
{
    const real dx = real_sub(real_from_long(x), rings->x),
               dy = real_sub(real_from_long(y), rings->y);
    return real_add_product(real_mul(dx, dx), dy, dy);
}

INLINE real tr_ring_start(uint32_t ring)
{
    const real radius = real_from_float(ring > 0 ? (float)ring - 0.5F : 0.0F);
    return real_mul(radius, radius);
}

INLINE bool tr_ring_holds(uint32_t ring, real square)
{
    return !real_less(square, tr_ring_start(ring)) && real_less(square, tr_ring_start(ring + 1));
}

/* The ring that holds `square`, found by walking from one nearby. */
INLINE uint32_t tr_ring_near(uint32_t ring, real square)
{
    while (real_less(square, tr_ring_start(ring)))
        ring--;
    while (!real_less(square, tr_ring_start(ring + 1)))
        ring++;
    return ring;
}

/* The pixels whose rings a GPU adds up in local memory. */
#define TR_RING_TILE_WIDTH 256
#define TR_RING_TILE_HEIGHT 128

/* Works out the squares of one row's distances in floats. The root of one, plus a half, is off by
 * less than TR_RING_DOUBT times itself, and as much again. */
#define TR_RING_DOUBT 0x1p-20F

typedef struct {
    float x, rest_of_x, rise;
} tr_ring_finder;

INLINE tr_ring_finder tr_ring_finder_for(const tr_rings *rings, int y)
{
    const float x = real_to_float(rings->x);
    const float dy = real_to_float(real_sub(real_from_long(y), rings->y));
    const tr_ring_finder finder = {x, real_to_float(real_sub(rings->x, real_from_float(x))),
                                   dy * dy};
    return finder;
}

INLINE float tr_ring_finder_square(const tr_ring_finder *finder, float x)
{
    const float dx = (x - finder->x) - finder->rest_of_x;
    return dx * dx + finder->rise;
}
