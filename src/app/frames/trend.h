/* The region's mean in every frame, kept up to date while it is shown: `profile --axis frames`.
 * The loader's changed::trend announces each change. */
#pragma once

#include "app/frames/frames.h"
#include "app/frames/sweep.h"

#define TR_TREND_COLUMNS 8

/* A whole result takes kilobytes, so frames share one and keep only what differs. */
typedef struct {
    tr_place place;
    tr_stamp stamp;
    tr_result *like; /* NULL if the frame failed */
    char *failure;   /* and then why */
    tr_timing timing;
    tr_cell cells[TR_TREND_COLUMNS];
} tr_trend_row;

typedef struct {
    bool shown;
    GArray *rows;          /* of tr_trend_row, in order */
    tr_sequence *sequence; /* that their places are in */
    uint64_t expected;     /* rows, once all are there */
    bool complete;
    bool stale; /* the rows answer an older request */

    /* Private. */
    TrWindow *window;
    tr_request request;
    struct tr_trend_run *run;
    tr_engine *engine; /* lent to the run */
    guint timer;
} tr_trend;

/* Read its fields freely, and change them only through the functions. */
tr_trend *tr_trend_of(TrWindow *window);

/* Hiding it cancels the measuring and forgets the rows. */
void tr_trend_show(TrWindow *window, bool shown);
void tr_trend_hide(TrWindow *window);

/* The row of the frame on screen, or NULL. */
const tr_trend_row *tr_trend_open_row(const tr_trend *trend);

/* A row's cell by the name of its column; NaN if it has none. */
double tr_trend_number(const tr_trend_row *row, const char *column);

/* Appends what transect-cli prints. Fails until every frame has been measured. */
bool tr_trend_write(const tr_trend *trend, tr_export_style style, tr_text *out, tr_error *error);

/* The plot, with its progress and buttons. Hidden until the trend is shown. */
GtkWidget *tr_trend_pane_new(TrWindow *window);
GtkWidget *tr_trend_plot_new(TrWindow *window);
