/* Follows one of the document's measurements through the frames of a camera or a watch, for the
 * strip chart and for a log. Both get the very numbers that were on screen.
 *
 * Properties: shown, log-name (NULL while there is no log). Signal: changed::columns, when the
 * chart starts anew. Read the fields freely. */
#pragma once

#include "app/models/measurements.h"
#include "export/log_writer.h"
#include "render/strip_chart.h"

#define TR_MONITOR_RECENT_S 60
#define TR_MONITOR_CURVES 8

G_DECLARE_FINAL_TYPE(TrMonitor, tr_monitor, TR, MONITOR, TrModel)

struct _TrMonitor {
    TrModel parent;
    bool shown;
    char *measurement; /* its name, or NULL */
    char *log_name;
    tr_result *result; /* the latest, or NULL; the strips are there if it is */
    uint32_t curves;   /* one for the first row of each region */
    /* Series number `column × curves + curve`, over the seconds since the first frame. */
    tr_strip_chart *recent, *all;

    /* Private. */
    TrDocument *document;
    TrFrame *frame;
    TrMeasurements *measurements;
    TrMessages *messages;
    tr_log_writer *log;
    int64_t began_ns;
    uint64_t image_id, next_number;
};

TrMonitor *tr_monitor_new(TrDocument *document, TrFrame *frame, TrMeasurements *measurements,
                          TrMessages *messages);

/* It follows the newest measurement, and adds Statistics if there is none. Hiding it ends the log.
 */
void tr_monitor_show(TrMonitor *self, bool shown);

/* Starts the chart anew. Another measurement ends the log. */
void tr_monitor_follow(TrMonitor *self, const char *measurement);

/* Appends the measurement's rows to a file, until `path` is NULL. */
void tr_monitor_log(TrMonitor *self, const char *path);
