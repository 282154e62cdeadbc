/* The timing lab's page, and its parts. The lab must outlive each. */
#pragma once

#include "app/base/wording.h"
#include "app/models/lab.h"
#include "app/plots/theme.h"

GtkWidget *tr_lab_page_new(TrLab *lab);

/* What to run, where and on what. */
GtkWidget *tr_lab_controls_new(TrLab *lab);

GtkWidget *tr_lab_plot_new(TrLab *lab);

/* Each variant's colour, meaning and latest times, and why any has none. */
GtkWidget *tr_lab_legend_new(TrLab *lab);

/* The colour of a variant, or of a device where the experiment compares devices. */
tr_colour tr_lab_colour(const tr_plot_theme *theme, uint32_t index);

/* A device's id as the window names it: "GPU". */
tr_words tr_lab_say_device(const TrLab *lab, const char *id);
