/* A card shows one of the analysis's measurements. Its title, controls, numbers and explanations
 * all come from the operation's declaration. */
#pragma once

#include "app/sidebar/sidebar.h"
#include "render/shown_columns.h"

/* What an operation's card has beyond that. An operation needs none of it. */
typedef struct {
    const char *operation;

    /* The columns that are shown until more are asked for, with spaces between their names. */
    const char *leading;
    bool is_list;    /* even of one row */
    bool is_stacked; /* never a list: each of its few rows is headed by its first column */

    /* These three are only for the operation's first measurement, which the pointer steers. */
    const char *listed;  /* one of the window's own measurements, to list in its place */
    const char *steered; /* a parameter that gets no control */
    GtkWidget *(*make)(TrSession *session); /* goes above the numbers */
} tr_card_extras;

/* Never NULL. */
const tr_card_extras *tr_card_extras_of(const tr_operation *operation);

GtkWidget *tr_spectrum_chart_new(TrSession *session);
GtkWidget *tr_spot_threshold_new(TrSession *session);

/* Shows the rows of a result, which may be NULL, in an upright box: a line for each cell. */
void tr_card_show_numbers(GtkWidget *box, const tr_result *result, const tr_shown_column *columns,
                          size_t count);
