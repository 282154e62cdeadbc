/* The report of the frame on screen. */
#pragma once

#include "app/shell/window.h"

/* Follows tr_save_begin(). Once none of them is stale, it reports the results of the cards and of
 * the Regions table, or else the statistics, and the profile of a line or of rings. */
void tr_report_export(TrWindow *window, const char *path);
