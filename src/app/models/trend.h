/* The region's mean in every frame, kept up to date while it is shown: `profile --axis frames`.
 * Read its fields freely, and change them only through the functions.
 *
 * Properties: shown, complete, stale */
#pragma once

#include "app/models/every_frame.h"
#include "app/models/frame.h"
#include "app/models/question.h"
#include "export/export.h"

#define TR_TREND_COLUMNS 8

/* A whole result takes kilobytes, so frames share one and keep only what differs. */
typedef struct {
    tr_place place;
    tr_position position;
    tr_stamp stamp;
    tr_result *like; /* NULL if the frame failed */
    char *failure;   /* and then why */
    tr_timing timing;
    tr_cell cells[TR_TREND_COLUMNS];
} tr_trend_row;

G_DECLARE_FINAL_TYPE(TrTrend, tr_trend, TR, TREND, TrModel)

struct _TrTrend {
    TrModel parent;
    bool shown;
    GArray *rows;          /* of tr_trend_row, in order */
    tr_sequence *sequence; /* that their places are in */
    uint64_t expected;     /* rows, once all are there */
    bool complete;
    bool stale; /* the rows answer an older question */

    /* Private. */
    TrDocument *document;
    TrFrame *frame;
    TrDeviceChoice *devices;
    tr_analysis question;
    uint32_t device;
    struct tr_trend_run *run;

    guint timer;
};

TrTrend *tr_trend_new(TrDocument *document, TrFrame *frame, TrDeviceChoice *devices);

/* Hiding it cancels the measuring and forgets the rows. */
void tr_trend_show(TrTrend *self, bool shown);
void tr_trend_hide(TrTrend *self);

/* The row of the frame on screen, or NULL. */
const tr_trend_row *tr_trend_open_row(const TrTrend *trend);

/* A row's cell by the name of its column; NaN if it has none. */
double tr_trend_number(const tr_trend_row *row, const char *column);

/* Appends what transect-cli prints. Fails until every frame has been measured. */
bool tr_trend_write(const TrTrend *trend, tr_export_style style, tr_text *out, tr_error *error);
