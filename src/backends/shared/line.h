/* The points along a line. A part of ../shared.h. */

typedef struct {
    real middle;                   /* (width − 1) / 2 */
    real left, top, right, bottom; /* the centres of the outermost pixels that may be read */
    real tolerance;                /* a point this near a pixel's centre is on it */
    uint32_t steps, width;
} tr_line_settings;

/* A step of a line, and those of its points that may be inside. */
typedef struct {
    real x, y;
    real across_x, across_y; /* a unit vector at right angles to the line */
    uint32_t first, end;     /* the points from one up to, but without, the other */
} tr_line_step;

/* A point, as a pixel and the fractions of the way to the next ones. */
typedef struct {
    real right, down;
    uint32_t x, y;
} tr_line_point;

INLINE bool tr_line_split(real place, real low, real high, real tolerance, uint32_t *pixel,
                          real *fraction)
{
    const real nudged = real_add(place, tolerance);
    if (real_less(nudged, low) || !real_less(place, real_add(high, tolerance)))
        return false;
    *pixel = real_truncate(nudged);
    *fraction = real_sub(place, real_from_long((int)*pixel));
    if (real_less(*fraction, tolerance) || !real_less(place, high))
        *fraction = real_from_long(0);
    return true;
}

/* Point number `across` of a step. False if it is outside. */
INLINE bool tr_line_locate(const tr_line_settings *line, const tr_line_step *step, uint32_t across,
                           tr_line_point *point)
{
    const real offset = real_sub(real_from_long((int)across), line->middle);
    return tr_line_split(real_add_product(step->x, offset, step->across_x), line->left, line->right,
                         line->tolerance, &point->x, &point->right) &&
           tr_line_split(real_add_product(step->y, offset, step->across_y), line->top, line->bottom,
                         line->tolerance, &point->y, &point->down);
}
