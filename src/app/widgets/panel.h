/* A panel of the sidebar, and the parts that panels are made of. */
#pragma once

#include "app/widgets/part.h"

/* It has the property `title`. In the template of a type derived from it, children go in the body,
 * unless their type is "header" or "below". */
G_DECLARE_FINAL_TYPE(TrPanel, tr_panel, TR, PANEL, GtkBox)

struct _TrPanel {
    GtkBox parent;
    GtkExpander *fold;
    GtkWidget *title;
    GtkWidget *header; /* a box: small controls go after the title */
    GtkWidget *body;   /* an upright box, which the title folds away */
};

/* Appends a title with a control at its right, and returns the row. */
GtkWidget *tr_panel_add_row(GtkWidget *box, const char *title, GtkWidget *control);

/* The same with a label for a number, which it returns. */
GtkWidget *tr_panel_add_number(GtkWidget *box, const char *title);

/* Dims `numbers` while the measurement is stale, and puts its error or warnings in `notice`. */
void tr_panel_show_state(TrMeasurement *measurement, GtkWidget *numbers, GtkWidget *notice);
