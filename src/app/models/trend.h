/* Each region in every frame along the loader's axis, kept up to date while it is shown.
 * Read its fields freely, and change them only through the functions.
 *
 * Properties: shown, complete, stale */
#pragma once

#include "app/models/every_frame.h"
#include "app/models/loader.h"
#include "app/models/question.h"
#include "export/export.h"
#include "numerics/series.h"

/* A whole result takes kilobytes, so frames share one and keep only what differs. */
typedef struct {
    tr_place place; /* its frame is counted within the plane that is measured */
    tr_position position;
    tr_stamp stamp;
    tr_result *like; /* NULL if the frame failed */
    char *failure;   /* and then why */
    tr_timing timing;
    tr_cell *cells; /* in place of those of `like` */
} tr_trend_row;

/* It has a point for each row. */
typedef struct {
    char *label;
    const char *column; /* that its values are from; a static string */
    bool in_seconds;    /* or else its positions count the rows */
    tr_series series;
} tr_trend_curve;

G_DECLARE_FINAL_TYPE(TrTrend, tr_trend, TR, TREND, TrModel)

struct _TrTrend {
    TrModel parent;
    bool shown;
    GArray *rows;          /* of tr_trend_row, in order */
    tr_sequence *sequence; /* that their places are in */
    uint64_t expected;     /* rows, once all are there */
    bool complete;
    bool stale;      /* the rows answer an older question */
    bool narrowed;   /* other axes are held where the frame on screen is */
    GPtrArray *pins; /* of tr_trend_curve; they outlast the rows and the file */

    /* Private. */
    TrLoader *loader;
    TrDocument *document;
    TrFrame *frame;
    TrDeviceChoice *devices;
    tr_analysis question;
    uint32_t device;
    struct tr_trend_run *run;

    guint timer;
};

TrTrend *tr_trend_new(TrDocument *document, TrFrame *frame, TrLoader *loader,
                      TrDeviceChoice *devices);

/* Hiding it cancels the measuring and forgets the rows. */
void tr_trend_show(TrTrend *self, bool shown);
void tr_trend_hide(TrTrend *self);

/* The row of the frame on screen, or NULL. */
const tr_trend_row *tr_trend_open_row(const TrTrend *trend);

/* Where to go to see a row's frame. */
tr_place tr_trend_place(const TrTrend *trend, const tr_trend_row *row);

/* A tr_trend_curve of means or sums for each region. If there is a background, they are net of it
 * and it has none itself. The caller owns the array. */
GPtrArray *tr_trend_curves(const TrTrend *trend, bool sums);

/* Keeps those curves, with the file and the plane in their labels. */
void tr_trend_pin(TrTrend *self, bool sums);
void tr_trend_unpin(TrTrend *self);

/* A pin is drawn only beside curves of the same quantity along the same kind of axis. */
static inline bool tr_trend_pin_fits(const tr_trend_curve *pin, const tr_trend_curve *curve)
{
    return pin->in_seconds == curve->in_seconds &&
           g_str_has_suffix(pin->column, "sum") == g_str_has_suffix(curve->column, "sum");
}

/* For arrays of curves. */
void tr_trend_curve_free(gpointer data);

/* Appends what transect-cli prints. Fails until every frame has been measured. */
bool tr_trend_write(const TrTrend *trend, tr_export_style style, tr_text *out, tr_error *error);
