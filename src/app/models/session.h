/* All of one window's models, apart from any widget. A part of the window is given the session, and
 * watches the models that it shows.
 *
 * Each model is a property, under its field's name, for templates to bind through. Signals:
 *   changed, after any model's; changed::display, after the display settings' or the preview's
 *   numbers, after the measurements change, but at a readable pace during a drag or a camera: for
 * labels */
#pragma once

#include "app/models/export_all.h"
#include "app/models/monitor.h"
#include "app/models/named_files.h"
#include "app/models/player.h"
#include "app/models/preview.h"
#include "app/models/recording.h"
#include "app/models/region_list.h"
#include "app/models/speed.h"
#include "app/models/trend.h"
#include "app/models/watcher.h"

G_DECLARE_FINAL_TYPE(TrSession, tr_session, TR, SESSION, TrModel)

struct _TrSession {
    TrModel parent;
    TrMessages *messages;
    TrDocument *document;
    TrFrame *frame;
    TrView *view;
    TrRegionList *regions;
    TrDeviceChoice *devices;
    TrMeasurements *measurements;
    TrSpeed *speed;
    TrDisplaySettings *display;
    TrPreview *preview;
    TrPlots *plots;
    TrLoader *loader;
    TrNamedFiles *named_files;
    TrPlayer *player;
    TrWatcher *watcher;
    TrCapture *capture;
    TrRecording *recording;
    TrMonitor *monitor;
    TrTrend *trend;
    TrExportAll *export_all;

    tr_selection selection; /* the document's */
    tr_scale scale;         /* the document's, or else the image's own; it may be unset */

    /* The next spot's threshold is this fraction of its height or, if that is NaN, this value. */
    double spot_fraction, spot_threshold;

    /* Private. */
    guint numbers_timer;
    gint64 numbers_at, numbers_due;
    uint32_t waits; /* that tr_when_current() has under way */
};

/* Starts looking for devices. The arguments are as tr_device_choice_new() takes them. */
TrSession *tr_session_new(const char *device, bool recalled);

/* Stops playing, watching, reading and plotting over frames, as the window goes. Files that are
 * being written are still finished. */
void tr_session_close(TrSession *session);

/* A measurement as tr_measurements_find() gives it, and its result for the selected region. Either
 * may be NULL. */
TrMeasurement *tr_session_find(const TrSession *session, const char *name);
const tr_result *tr_session_result(const TrSession *session, const char *name);

/* Has `numbers` emitted, now or soon. */
void tr_session_touch_numbers(TrSession *session);
