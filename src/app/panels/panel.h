/* The sidebar, and the parts that its panels are made of. */
#pragma once

#include "app/state/view.h"
#include "app/widgets.h"

/* Builds one panel, which keeps itself up to date. The view outlives it. */
typedef GtkWidget *tr_panel_builder(TrView *view);

tr_panel_builder tr_panel_answers;
tr_panel_builder tr_panel_shape;
tr_panel_builder tr_panel_scale;
tr_panel_builder tr_panel_image;
tr_panel_builder tr_panel_correction;
tr_panel_builder tr_panel_spot;
tr_panel_builder tr_panel_stats;
tr_panel_builder tr_panel_normal;
tr_panel_builder tr_panel_timing;

/* Every panel, one above the other. */
GtkWidget *tr_sidebar_new(TrView *view);

typedef struct {
    GtkWidget *root;
    GtkWidget *header;  /* a box: small controls go after the title */
    GtkWidget *body;    /* an upright box, which the title folds away */
    GtkWidget *options; /* see tr_panel_add_options() */
} tr_panel;

tr_panel tr_panel_new(const char *title);

/* Gives the header a button whose popover holds `options`, an upright box for rows. */
void tr_panel_add_options(tr_panel *panel, const char *description);

/* Appends a title with a control at its right, and returns the row. */
GtkWidget *tr_panel_add_row(GtkWidget *box, const char *title, GtkWidget *control);

/* The same with a label for a figure, which it returns. */
GtkWidget *tr_panel_add_figure(GtkWidget *box, const char *title);

/* Dims `figures` while the measurement is stale, and puts its error or warnings in `notice`. */
void tr_panel_show_state(const tr_measurement *measurement, GtkWidget *figures, GtkWidget *notice);
