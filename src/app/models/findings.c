#include "app/models/findings.h"
#include "operations/operations.h"

/* How far a click may miss, on screen, and the most that this may be in the image. */
#define CLICK_REACH 4.0
#define MOST_REACH 128.0

tr_point tr_extreme_pixel(const TrSession *session, tr_extreme extreme)
{
    const tr_result *stats = tr_session_result(session, TR_STATS);
    if (!stats)
        return TR_NO_CURSOR;
    return (tr_point){tr_table_get(&stats->table, 0, extreme == TR_DARKEST ? "min_x" : "max_x"),
                      tr_table_get(&stats->table, 0, extreme == TR_DARKEST ? "min_y" : "max_y")};
}

static bool found_any(const tr_result *result)
{
    return result && tr_table_get(&result->table, 0, "any") == 1;
}

tr_result *tr_clipping_result(const TrSession *session)
{
    bool waiting = false;
    for (size_t i = 0; i < TR_COUNT(tr_clipping_tests); i++) {
        TrMeasurement *test = tr_session_find(session, tr_clipping_tests[i]);
        tr_result *result = tr_measurement_get_result(test);
        if (found_any(result))
            return result;
        waiting = waiting || (tr_measurement_is_stale(test) && !result);
    }
    return waiting ? NULL
                   : tr_measurement_get_result(tr_session_find(session, tr_clipping_tests[0]));
}

bool tr_is_clipped(const TrSession *session)
{
    const tr_result *profile = tr_session_result(session, TR_PROFILE);
    return (profile && profile->saturated > 0) || found_any(tr_clipping_result(session));
}

static tr_range heights_at(const TrSession *session, const double start[2])
{
    const tr_picture *picture = tr_preview_get_picture(session->preview);
    const tr_rect pixel = {(int32_t)start[0], (int32_t)start[1], 1, 1};
    if (!tr_preview_is_exact(session->preview) ||
        tr_rect_is_empty(tr_rect_intersect(pixel, tr_image_bounds(picture->image))))
        return (tr_range){.from = NAN, .to = NAN};
    return (tr_range){.from = tr_picture_background(picture),
                      .to = tr_picture_value(picture, (uint32_t)pixel.x, (uint32_t)pixel.y)};
}

/* The pixel that was picked, or else the one that the operation chose. */
static bool find_start(const TrSession *session, double start[2])
{
    const tr_argument *picked = tr_document_get_argument(session->document, "spot", "at");
    const tr_result *spot = tr_session_result(session, "spot");
    for (size_t i = 0; i < 2; i++)
        start[i] = picked ? picked->numbers[i]
                   : spot ? tr_table_get(&spot->table, 0, i ? "start_y" : "start_x")
                          : NAN;
    return !isnan(start[0]);
}

tr_range tr_spot_heights(const TrSession *session)
{
    double start[2];
    return find_start(session, start) ? heights_at(session, start)
                                      : (tr_range){.from = NAN, .to = NAN};
}

/* To the digits that the panel shows, so that typing them gives the same spot. */
static double as_shown(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.7g", value), NULL);
}

static void measure_from(TrSession *session, const double start[2], tr_edit edit)
{
    double above = session->spot_threshold;
    if (!isnan(session->spot_fraction)) {
        const tr_range heights = heights_at(session, start);
        above =
            as_shown(heights.from + session->spot_fraction * fmax(heights.to - heights.from, 0));
    }
    tr_revision draft = tr_document_draft(session->document);
    if (!tr_revision_find(&draft, "spot"))
        tr_revision_add(&draft, &tr_operation_spot);
    tr_revision_set_numbers(&draft, "spot", "at", start, 2);
    tr_revision_set_numbers(&draft, "spot", "above", &above, isfinite(above) ? 1 : 0);
    tr_document_commit(session->document, &draft, edit, NULL);
}

void tr_spot_pick(TrSession *session, tr_point screen)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_point at = tr_viewport_pixel_at(viewport, screen);
    const tr_rect bounds = tr_image_bounds(tr_frame_get(session->frame)->image);
    if (!(at.x >= 0 && at.x < bounds.width && at.y >= 0 && at.y < bounds.height))
        return;
    const tr_rect region = tr_rect_intersect(session->selection.region, bounds);
    const int32_t reach = (int32_t)fmin(CLICK_REACH / viewport->zoom, MOST_REACH);
    tr_rect pixel = {(int32_t)at.x, (int32_t)at.y, 1, 1};
    const tr_rect near = {pixel.x - reach, pixel.y - reach, 2 * reach + 1, 2 * reach + 1};
    pixel = tr_picture_brightest(
        tr_preview_get_picture(session->preview),
        tr_rect_intersect(near, tr_rect_is_empty(region) ? bounds : region), pixel);
    measure_from(session, (double[]){pixel.x, pixel.y}, TR_EDIT_ONCE);
}

void tr_spot_pick_brightest(TrSession *session)
{
    const tr_point at = tr_extreme_pixel(session, TR_BRIGHTEST);
    if (!isnan(at.x))
        measure_from(session, (double[]){at.x, at.y}, TR_EDIT_ONCE);
}

static void measure_again(TrSession *session, tr_edit edit)
{
    double start[2];
    if (find_start(session, start))
        measure_from(session, start, edit);
}

void tr_spot_set_fraction(TrSession *session, double fraction)
{
    session->spot_fraction = fraction;
    measure_again(session, TR_EDIT_SLIDER);
}

void tr_spot_set_threshold(TrSession *session, double threshold)
{
    session->spot_fraction = NAN;
    session->spot_threshold = threshold;
    measure_again(session, TR_EDIT_ONCE);
}

void tr_spot_clear(TrSession *session)
{
    tr_revision draft = tr_document_draft(session->document);
    tr_revision_remove(&draft, "spot");
    tr_document_commit(session->document, &draft, TR_EDIT_ONCE, NULL);
}
