/* The statistics, histogram, clipping test, spot and picture, to a file. */
#include "app/actions/actions.h"
#include "app/actions/save.h"
#include "app/canvas/picture_png.h"
#include "app/state/findings.h"

static const tr_result *result_of(const TrWindow *window, tr_measure measure)
{
    return measure == TR_MEASURE_CLIPPED_RED ? tr_clipping_result(window->session)
                                             : window->session->measurements[measure].result;
}

/* The functions that a row needs, for a table that one measurement gives. */
#define TABLE_EXPORT(name, measure, title)                                                         \
    static bool has_##name(TrWindow *window)                                                       \
    {                                                                                              \
        return result_of(window, measure) != NULL;                                                 \
    }                                                                                              \
    static bool write_##name(TrWindow *window, const char *path, tr_text *out, tr_error *error)    \
    {                                                                                              \
        return tr_save_result(window, result_of(window, measure), tr_save_style(window, path),     \
                              out, error);                                                         \
    }                                                                                              \
    static void export_##name(TrWindow *window)                                                    \
    {                                                                                              \
        static const tr_saveable what = {title, "-" #name ".csv", write_##name};                   \
        tr_save_as(window, &what);                                                                 \
    }

TABLE_EXPORT(stats, TR_MEASURE_STATS, N_("Export Statistics"))
TABLE_EXPORT(histogram, TR_MEASURE_HISTOGRAM, N_("Export Histogram"))
TABLE_EXPORT(clipping, TR_MEASURE_CLIPPED_RED, N_("Export Clipping Test"))
TABLE_EXPORT(spot, TR_MEASURE_SPOT, N_("Export Spot"))

static bool write_picture(TrWindow *window, G_GNUC_UNUSED const char *path, tr_text *out,
                          tr_error *error)
{
    return tr_picture_png(window->view, out, error);
}

static void export_picture(TrWindow *window)
{
    static const tr_saveable what = {N_("Export Picture"), "-picture.png", write_picture};
    tr_save_as(window, &what);
}

static const tr_action actions[] = {
    {"export-stats", N_("Export Statistics…"), "<Control><Shift>s", TR_MENU_EXPORT,
     .activate = export_stats, .is_enabled = has_stats},
    {"export-histogram", N_("Export Histogram…"), "<Control><Shift>h", TR_MENU_EXPORT,
     .activate = export_histogram, .is_enabled = has_histogram},
    {"export-clipping", N_("Export Clipping Test…"), "<Control><Shift>k", TR_MENU_EXPORT,
     .activate = export_clipping, .is_enabled = has_clipping},
    {"export-spot", N_("Export Spot…"), "<Control><Shift>b", TR_MENU_EXPORT,
     .activate = export_spot, .is_enabled = has_spot},
    {"export-picture", N_("Export Picture as PNG…"), "<Control><Shift>g", TR_MENU_EXPORT,
     .activate = export_picture, .is_enabled = tr_window_has_image},
};

const tr_action_group tr_actions_export_image = {N_("Export from the Image"), actions,
                                                 .count = TR_COUNT(actions)};
