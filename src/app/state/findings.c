#include "app/state/findings.h"

/* How far a click may miss, on screen, and the most that this may be in the image. */
#define CLICK_REACH 4.0
#define MOST_REACH 128.0

tr_point tr_extreme_pixel(const TrSession *session, tr_extreme extreme)
{
    const tr_result *stats = session->measurements[TR_MEASURE_STATS].result;
    if (!stats)
        return TR_NO_CURSOR;
    return (tr_point){tr_table_get(&stats->table, 0, extreme == TR_DARKEST ? "min_x" : "max_x"),
                      tr_table_get(&stats->table, 0, extreme == TR_DARKEST ? "min_y" : "max_y")};
}

static bool found_any(const tr_result *result)
{
    return result && tr_table_get(&result->table, 0, "any") == 1;
}

const tr_result *tr_clipping_result(const TrSession *session)
{
    bool waiting = false;
    for (tr_measure test = TR_MEASURE_CLIPPED_RED; test <= TR_MEASURE_CLIPPED_BLUE; test++) {
        const tr_measurement *measurement = &session->measurements[test];
        if (found_any(measurement->result))
            return measurement->result;
        waiting = waiting || (measurement->stale && !measurement->result);
    }
    return waiting ? NULL : session->measurements[TR_MEASURE_CLIPPED_RED].result;
}

bool tr_is_clipped(const TrSession *session)
{
    return found_any(tr_clipping_result(session));
}

static tr_range heights_at(const TrLook *look, const tr_spot_options *start)
{
    const tr_rect pixel = {start->x, start->y, 1, 1};
    if (!look->exact || !start->has_start ||
        tr_rect_is_empty(tr_rect_intersect(pixel, tr_image_bounds(look->picture.image))))
        return (tr_range){.from = NAN, .to = NAN};
    return (tr_range){.from = tr_picture_background(&look->picture),
                      .to = tr_picture_value(&look->picture, (uint32_t)pixel.x, (uint32_t)pixel.y)};
}

tr_range tr_spot_heights(const TrView *view)
{
    return heights_at(view->look, &view->session->request.spot);
}

/* To the digits that the panel shows, so that typing them gives the same spot. */
static double as_shown(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.7g", value), NULL);
}

static void measure_from(TrView *view, tr_spot_options start)
{
    tr_request request = view->session->request;
    request.spot = start;
    if (!isnan(view->spot_fraction)) {
        const tr_range heights = heights_at(view->look, &start);
        const double rise = fmax(heights.to - heights.from, 0);
        const double above = as_shown(heights.from + view->spot_fraction * rise);
        request.has_above = isfinite(above);
        request.above = request.has_above ? above : 0;
    }
    tr_session_adjust(view->session, TR_MEASURE_SPOT, &request);
}

void tr_spot_pick(TrView *view, tr_point screen)
{
    const tr_point at = tr_viewport_pixel_at(&view->viewport, screen);
    const tr_rect bounds = tr_image_bounds(view->session->document.image);
    if (!(at.x >= 0 && at.x < bounds.width && at.y >= 0 && at.y < bounds.height))
        return;
    const tr_rect region = view->session->request.region;
    const int32_t reach = (int32_t)fmin(CLICK_REACH / view->viewport.zoom, MOST_REACH);
    tr_rect pixel = {(int32_t)at.x, (int32_t)at.y, 1, 1};
    const tr_rect near = {pixel.x - reach, pixel.y - reach, 2 * reach + 1, 2 * reach + 1};
    pixel = tr_picture_brightest(
        &view->look->picture, tr_rect_intersect(near, tr_rect_is_empty(region) ? bounds : region),
        pixel);
    measure_from(view, (tr_spot_options){.has_start = true, .x = pixel.x, .y = pixel.y});
}

void tr_spot_pick_brightest(TrView *view)
{
    const tr_point at = tr_extreme_pixel(view->session, TR_BRIGHTEST);
    if (!isnan(at.x))
        measure_from(view,
                     (tr_spot_options){.has_start = true, .x = (int32_t)at.x, .y = (int32_t)at.y});
}

void tr_spot_set_fraction(TrView *view, double fraction)
{
    view->spot_fraction = fraction;
    measure_from(view, view->session->request.spot);
}

void tr_spot_set_threshold(TrView *view, double threshold)
{
    tr_request request = view->session->request;
    request.has_above = true;
    request.above = threshold;
    view->spot_fraction = NAN;
    tr_session_adjust(view->session, TR_MEASURE_SPOT, &request);
}

void tr_spot_clear(TrSession *session)
{
    tr_request request = session->request;
    request.spot.has_start = false;
    tr_session_adjust(session, TR_MEASURE_SPOT, &request);
}
