/* A plot for print: light, with titled axes and a legend, 160 mm wide. */
#pragma once

#include "app/models/plots.h"
#include "base/text.h"

/* Appends the SVG, PDF or PNG file that the name's ending asks for, over the ranges on screen. */
bool tr_figure_write(TrPlots *plots, tr_axis axis, const char *name, tr_text *out, tr_error *error);
