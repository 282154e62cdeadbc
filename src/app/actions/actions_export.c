/* The Export dialog, and the keys that go straight to one thing's file. */
#include "app/actions/actions.h"
#include "app/dialogs/export.h"

static void export_one(TrWindow *window, const char *name)
{
    tr_export(window, name, false, NULL);
}

static void export_all(TrWindow *window, const char *name)
{
    tr_export(window, name, true, NULL);
}

#define ONE(what) .subject = (what), .choose = export_one, .has = tr_can_export
#define ALL(what) .subject = (what), .choose = export_all, .has = tr_can_export_all

static const tr_action actions[] = {
    {"export-dialog", N_("Export…"), "<Control><Shift>x", .activate = tr_export_dialog_show,
     .is_enabled = tr_window_has_image},
    {"export-measurement", N_("Export a Measurement, by Its Name"), .choose = export_one},
    {"open-result", N_("Save and Open a Measurement's Image, by Its Name"),
     .choose = tr_export_and_open},
    {"export", N_("Export Column Profile…"), "<Control>e", ONE(TR_EXPORT_COLUMNS)},
    {"export-rows", N_("Export Row Profile…"), "<Control><Shift>e", ONE(TR_EXPORT_ROWS)},
    {"export-plot", N_("Export Plot…"), "<Control>p", ONE(TR_EXPORT_PLOT)},
    {"export-row-plot", N_("Export Row Plot…"), "<Control><Shift>p", ONE(TR_EXPORT_ROW_PLOT)},
    {"export-normal", N_("Export Average Normal…"), "<Control><Shift>n", ONE(TR_NORMAL)},
    {"export-timing", N_("Export Timing History…"), "<Control><Shift>t", ONE(TR_EXPORT_TIMING)},
    {"export-stats", N_("Export Statistics…"), "<Control><Shift>s", ONE(TR_STATS)},
    {"export-histogram", N_("Export Histogram…"), "<Control><Shift>h", ONE(TR_HISTOGRAM)},
    {"export-clipping", N_("Export Clipping Test…"), "<Control><Shift>k", ONE(TR_EXPORT_CLIPPING)},
    {"export-spot", N_("Export Spot…"), "<Control><Shift>b", ONE("spot")},
    {"export-picture", N_("Export Picture…"), "<Control><Shift>g", ONE(TR_EXPORT_PICTURE)},
    {"export-report", N_("Export Report…"), "<Control><Alt>r", ONE(TR_EXPORT_REPORT)},
    {"export-all", N_("Export Profile of Every Frame…"), "<Control><Alt>e", ALL(TR_EXPORT_COLUMNS)},
    {"export-all-rows", N_("Export Row Profile of Every Frame…"), ALL(TR_EXPORT_ROWS)},
    {"export-over-frames", N_("Export the Curves over Time…"), ONE(TR_EXPORT_OVER_TIME)},
    {"export-periods", N_("Export Periods…"), ONE(TR_PERIODS)},
    {"export-peaks", N_("Export Peaks…"), ONE("peaks")},
    {"export-measure", N_("Export Width and Fit…"), ONE("measure")},
    {"export-cursors", N_("Export Cursors…"), ONE("cursors")},
    {"export-spectrum", N_("Export Spectrum…"), ONE("spectrum")},
    {"export-beam", N_("Export Beam…"), ONE("beam")},
    {"export-uniformity", N_("Export Non-uniformity…"), ONE("uniformity")},
};

const tr_action_group tr_actions_export = {N_("Export"), actions, .count = TR_COUNT(actions)};
