/* The statistics, histogram, clipping test, spot and picture, to a file. */
#include "app/actions/actions.h"
#include "app/canvas/picture_png.h"
#include "app/dialogs/save.h"
#include "app/models/findings.h"

TR_MEASUREMENT_EXPORT(stats, TR_STATS, N_("Export Statistics"))
TR_MEASUREMENT_EXPORT(histogram, TR_HISTOGRAM, N_("Export Histogram"))
TR_RESULT_EXPORT(clipping, tr_clipping_result(window->session), N_("Export Clipping Test"))
TR_MEASUREMENT_EXPORT(spot, "spot", N_("Export Spot"))

static bool write_picture(TrWindow *window, G_GNUC_UNUSED const char *path, tr_text *out,
                          tr_error *error)
{
    return tr_picture_png(window->session, out, error);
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
