/* The Measure menu, and the export of each of its tables. */
#include "app/actions/actions.h"

#include "app/dialogs/save.h"
#include "app/models/curves.h"

#define CARD(name, title)                                                                          \
    TR_MEASUREMENT_EXPORT(name, #name, title)                                                      \
    static void toggle_##name(TrWindow *window)                                                    \
    {                                                                                              \
        tr_curves_toggle(window->session->plots, #name);                                           \
    }                                                                                              \
    static bool wants_##name(TrWindow *window)                                                     \
    {                                                                                              \
        return tr_session_find(window->session, #name) != NULL;                                    \
    }

CARD(peaks, N_("Export Peaks"))
CARD(measure, N_("Export Width and Fit"))
CARD(cursors, N_("Export Cursors"))
CARD(spectrum, N_("Export Spectrum"))
TR_MEASUREMENT_EXPORT(periods, TR_PERIODS, N_("Export Periods"))
CARD(beam, N_("Export Beam"))
CARD(uniformity, N_("Export Non-uniformity"))

static bool uses_dips(TrWindow *window)
{
    return tr_document_get_number(window->session->document, TR_CURVES, "dips", 0) != 0;
}

/* Dips with nothing to show them would seem to do nothing. */
static void toggle_dips(TrWindow *window)
{
    tr_document_set(window->session->document, TR_CURVES, "dips", uses_dips(window) ? NULL : "true",
                    NULL);
    if (uses_dips(window) && !wants_peaks(window) && !wants_measure(window))
        toggle_peaks(window);
}

static bool uses_rows(TrWindow *window)
{
    return tr_curves_use_rows(window->session->plots);
}

static void toggle_rows(TrWindow *window)
{
    tr_curves_set_rows(window->session->plots, !uses_rows(window));
}

static bool has_two_profiles(TrWindow *window)
{
    return tr_window_has_image(window) && window->session->selection.shape.kind == TR_SHAPE_REGION;
}

#define TOGGLE_ROW(name, title, keys, enabled)                                                     \
    {                                                                                              \
#name, title, keys, TR_MENU_MEASURE, toggle_##name, enabled, .is_on = wants_##name         \
    }
#define EXPORT_ROW(id, text)                                                                       \
    {                                                                                              \
        .name = "export-" #id, .title = (text), .activate = export_##id, .is_enabled = has_##id    \
    }

static const tr_action of_profiles[] = {
    TOGGLE_ROW(peaks, N_("Peaks"), "e", tr_window_has_image),
    TOGGLE_ROW(measure, N_("Width and Fit"), "<Shift>f", tr_window_has_image),
    TOGGLE_ROW(cursors, N_("Cursors"), "q", tr_window_has_image),
    TOGGLE_ROW(spectrum, N_("Spectrum"), "<Shift>s", tr_window_has_image),
    {"dips", N_("Dips in Place of Peaks"), "<Shift>e", TR_MENU_MEASURE, toggle_dips,
     tr_window_has_image, .is_on = uses_dips},
    {"measure-rows", N_("Rows in Place of Columns"), "j", TR_MENU_MEASURE, toggle_rows,
     has_two_profiles, .is_on = uses_rows},
    EXPORT_ROW(peaks, N_("Export Peaks…")),
    EXPORT_ROW(measure, N_("Export Width and Fit…")),
    EXPORT_ROW(cursors, N_("Export Cursors…")),
    EXPORT_ROW(spectrum, N_("Export Spectrum…")),
    EXPORT_ROW(periods, N_("Export Periods…")),
};

static const tr_action of_images[] = {
    TOGGLE_ROW(beam, N_("Beam"), "<Shift>b", tr_window_has_image),
    TOGGLE_ROW(uniformity, N_("Non-uniformity"), "<Shift>j", tr_window_has_image),
    EXPORT_ROW(beam, N_("Export Beam…")),
    EXPORT_ROW(uniformity, N_("Export Non-uniformity…")),
};

const tr_action_group tr_actions_profile_cards = {N_("Measure a Profile"), of_profiles,
                                                  .count = TR_COUNT(of_profiles)};
const tr_action_group tr_actions_image_cards = {N_("Measure a Beam or a Sensor"), of_images,
                                                .count = TR_COUNT(of_images)};
