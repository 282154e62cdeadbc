/* The dialogs that each need only one call. */
#pragma once

#include "app/shell/window.h"

/* Asks for the plots' ranges. */
void tr_range_dialog_show(TrWindow *window);

/* Lists the header of the frame on screen, with a search. */
void tr_header_dialog_show(TrWindow *window);

/* Offers to read a file of no known format as a dump without a header. */
void tr_raw_dialog_show(TrWindow *window, const char *path);

/* For the selected region, which must have an outline. */
void tr_region_dialog_show(TrWindow *window);

void tr_limits_dialog_show(TrWindow *window);

/* Asks for a meter's reading of the selected region. */
void tr_calibrate_dialog_show(TrWindow *window);

/* Asks for the operation's `needed` parameters, and adds its card. */
void tr_card_dialog_show(TrWindow *window, const tr_operation *operation);
