/* The parts that the sidebar's panels are made of. */
#pragma once

#include "app/models/measurement.h"
#include "app/widgets/widgets.h"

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

/* The same with a label for a number, which it returns. */
GtkWidget *tr_panel_add_number(GtkWidget *box, const char *title);

/* Dims `numbers` while the measurement is stale, and puts its error or warnings in `notice`. */
void tr_panel_show_state(TrMeasurement *measurement, GtkWidget *numbers, GtkWidget *notice);
