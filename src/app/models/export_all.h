/* Writes a table of every open frame to one file, whole or not at all. Each table is
 * written as it comes, so that memory does not grow with them. One export runs at a time.
 *
 * Property: name (of the file being written, or NULL) */
#pragma once

#include "app/models/plots.h"
#include "export/export.h"

G_DECLARE_FINAL_TYPE(TrExportAll, tr_export_all, TR, EXPORT_ALL, TrModel)

TrExportAll *tr_export_all_new(TrPlots *plots, TrDeviceChoice *devices, TrMessages *messages);

/* Of a flattened measurement: as it is plotted along `axis`, or for TR_AXIS_DEFAULT as it comes.
 * The caller has made sure that the path may be replaced. */
void tr_export_all_start(TrExportAll *self, const tr_measurement *measurement, tr_axis axis,
                         const char *path, tr_export_style style);
const char *tr_export_all_busy_with(TrExportAll *self);
double tr_export_all_progress(TrExportAll *self);
void tr_export_all_cancel(TrExportAll *self);

/* For when the window has gone, and nobody can cancel. An export whose device then falls silent is
 * started again on the host, so that the program can end. */
void tr_export_all_see_through(TrExportAll *self);
