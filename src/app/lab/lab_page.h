/* The timing lab's page, and its parts. The lab must outlive each. */
#pragma once

#include "app/base/wording.h"
#include "app/models/lab.h"
#include "app/plots/theme.h"

GtkWidget *tr_lab_page_new(TrLab *lab);

/* What to run, where and on what. */
GtkWidget *tr_lab_controls_new(TrLab *lab);

/* The drawing function of the plot, whose data is the lab. */
void tr_lab_plot_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data);

/* Each variant's colour, meaning and latest times, and why any has none, as they are now. */
GtkWidget *tr_lab_legend_new(const TrLab *lab);

/* The colour of a variant, or of a device where the experiment compares devices. */
tr_colour tr_lab_colour(const tr_plot_theme *theme, uint32_t index);

/* A device's id as the window names it: "GPU". */
tr_words tr_lab_say_device(const TrLab *lab, const char *id);
