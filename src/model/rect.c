#include "model/rect.h"

#include "base/error.h"

bool tr_rect_equal(tr_rect a, tr_rect b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

tr_rect tr_rect_intersect(tr_rect a, tr_rect b)
{
    const int32_t left = TR_MAX(a.x, b.x);
    const int32_t top = TR_MAX(a.y, b.y);
    const int64_t right = TR_MIN((int64_t)a.x + a.width, (int64_t)b.x + b.width);
    const int64_t bottom = TR_MIN((int64_t)a.y + a.height, (int64_t)b.y + b.height);
    if (right <= left || bottom <= top)
        return (tr_rect){0};
    return (tr_rect){left, top, (uint32_t)(right - left), (uint32_t)(bottom - top)};
}

tr_rect tr_rect_union(tr_rect a, tr_rect b)
{
    if (tr_rect_is_empty(a) || tr_rect_is_empty(b))
        return tr_rect_is_empty(a) ? b : a;
    const int32_t left = TR_MIN(a.x, b.x);
    const int32_t top = TR_MIN(a.y, b.y);
    const int64_t right = TR_MAX((int64_t)a.x + a.width, (int64_t)b.x + b.width);
    const int64_t bottom = TR_MAX((int64_t)a.y + a.height, (int64_t)b.y + b.height);
    return (tr_rect){left, top, (uint32_t)(right - left), (uint32_t)(bottom - top)};
}
