/* Shell lines that make transect-cli print what the window shows. Each function appends one, after
 * a newline unless `out` is empty, or fails with the reason why there can be none. */
#pragma once

#include "app/shell/window.h"

/* For a result of the open image. */
bool tr_command_for_result(TrWindow *window, const tr_result *result, tr_text *out,
                           tr_error *error);

/* For a plot that has a curve, with its pins piped in. */
bool tr_command_for_plot(TrWindow *window, tr_axis axis, tr_text *out, tr_error *error);
