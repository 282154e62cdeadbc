/* The report of the frame on screen. */
#pragma once

#include "app/shell/window.h"

/* Whether any of its results is being measured again. */
bool tr_report_is_stale(const TrSession *session);

/* Follows tr_save_begin() and tr_when_current(). It reports the results of the cards and of the
 * Regions table, or else the statistics, and the profile of a line or of rings. */
void tr_report_export(TrWindow *window, const char *path);
