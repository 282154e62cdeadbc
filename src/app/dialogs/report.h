/* The report of the frame on screen. */
#pragma once

#include "app/shell/window.h"

/* Follows tr_save_begin(). On another thread, it writes what `run --report` would for the analysis
 * as it now is, with the Regions table, or the statistics if nothing else is measured. */
void tr_report_export(TrWindow *window, const char *path);
