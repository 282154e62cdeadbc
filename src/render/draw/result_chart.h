/* The curves that an operation has put in its result, as a chart. */
#pragma once

#include "model/result.h"
#include "render/draw/plot.h"

/* Fills `size` from the origin of `cr`. With a `region`, only that one's curves are drawn. */
void tr_draw_result_chart(cairo_t *cr, const tr_plot_theme *theme, tr_point size, const char *title,
                          const tr_result *result, const char *region);
