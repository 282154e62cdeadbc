/* What is being measured, and the answers: the window's state, apart from any widget.
 *
 * Read the fields freely, and change them only through the functions. Signals:
 *   changed::document, changed::request, changed::devices, changed::results, changed::repeat
 *   figures, after each of those, but at a readable pace during a drag: for labels and panels
 *   settled, when a frame that was `coming` has become the document */
#pragma once

#include "analysis/worker.h"
#include "app/state/document.h"
#include "app/state/measurements.h"
#include "render/history.h"
#include "render/selection.h"

#include <glib-object.h>

G_DECLARE_FINAL_TYPE(TrSession, tr_session, TR, SESSION, GObject)

struct _TrSession {
    GObject parent;
    tr_document document;
    tr_document coming;     /* the next frame, while it is measured out of sight; or none */
    tr_request request;     /* its region lies inside the image, and its device is an id */
    tr_crosshair crosshair; /* narrows the profiles alone; the request then has no shape */
    tr_undo undo;           /* see selecting.h */
    tr_device_list devices; /* empty until they have been found */
    uint32_t device;        /* the request's, as an index into them */
    bool device_recalled;   /* the first one comes from the last run, not the command line */
    bool device_stands_in;  /* for one that failed; the user did not choose it */
    tr_measurement measurements[TR_MEASURE_COUNT];
    bool wanted[TR_MEASURE_COUNT];
    tr_history *history; /* of the profile */
    bool repeat;
    bool dragged; /* a tool is being dragged over the image */

    /* Private. Each change of image or request has the next serial, and so do its jobs. */
    tr_worker *worker;
    GAsyncQueue *parcels; /* from the worker; see delivery.c */
    gint64 submitted_at;  /* of the latest job, in monotonic time */
    uint64_t serial;
    uint64_t oldest_wanted;
    uint64_t asked_at[TR_MEASURE_COUNT]; /* the serial from which an answer is fresh */
    bool repeating;
    bool profile_first; /* in the latest job */
    guint repeat_timer;
    tr_outcome held[TR_MEASURE_COUNT]; /* for the coming frame; none while its serial is 0 */
    guint coming_timer;
    guint figures_timer;
    gint64 figures_at, figures_due;
};

/* Starts looking for devices. `request` is as the command line gave it. */
TrSession *tr_session_new(const tr_request *request, tr_error *error);

/* Waits for the worker to end. Call it before the last reference goes and main() returns. */
void tr_session_stop(TrSession *session);

/* Takes over the document's contents. A shape is kept if the size stays the same. A frame that
 * follows the open one is measured first, and then shown together with its numbers. */
void tr_session_set_document(TrSession *session, tr_document *document);

/* Pass a changed copy of session->request. Its device is set by tr_session_set_device() alone. */
void tr_session_set_request(TrSession *session, const tr_request *request);

/* The same for a change that only one measurement depends on: the others are not run again. */
void tr_session_adjust(TrSession *session, tr_measure measure, const tr_request *request);

/* Starts or stops keeping an optional measurement up to date. Stopping cancels and forgets it. */
void tr_session_want(TrSession *session, tr_measure measure, bool wanted);

/* Changes the shape without a step to undo; selecting.h has the usual ways. */
void tr_session_put_selection(TrSession *session, const tr_selection *selection);

/* In place of any other shape. An empty region is the whole image. */
void tr_session_set_region(TrSession *session, tr_rect region);
void tr_session_set_device(TrSession *session, uint32_t device);

/* Runs the profile again and again, for its timing. */
void tr_session_set_repeat(TrSession *session, bool repeat);

/* The profile along TR_AXIS_COLUMNS or TR_AXIS_ROWS, or NULL. Valid until the next change.
 * A line or rings give the first and not the second; a crosshair gives its row, then its column. */
tr_result *tr_session_profile(const TrSession *session, tr_axis axis);

/* What is asked of the engine for one measurement of the open image. */
tr_request tr_session_request_for(const TrSession *session, tr_measure measure);

void tr_session_set_dragged(TrSession *session, bool dragged);

/* Has "figures" emitted, now or soon. */
void tr_session_touch_figures(TrSession *session);

/* Call it before a frame. On a device that answers at once, it gives the profile a moment to
 * arrive, so that the plot is in the same frame as the shape. A slower device is not waited for. */
void tr_session_catch_up(TrSession *session);

/* Whether any measurement is stale. */
bool tr_session_is_busy(const TrSession *session);

/* The request's scale, or else the open image's own. It may be unset. */
const tr_scale *tr_session_scale(const TrSession *session);

/* How the open image's samples become values. */
tr_mix tr_session_mix(const TrSession *session);

/* Tells the user what went wrong; see problems.h. The text need not be valid UTF-8. */
void tr_session_report(TrSession *session, const char *format, ...) TR_PRINTF(2);
