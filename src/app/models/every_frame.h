/* One measurement of every open frame, by the core's batch scheduler, with what the window needs to
 * show its progress. */
#pragma once

#include "analysis/batch.h"
#include "app/models/decoded.h"
#include "app/models/device_choice.h"

typedef struct {
    tr_sequence *sequence;
    tr_measurement measurement;
    TrDeviceChoice *devices;
    char device[TR_DEVICE_ID_SIZE];
    uint32_t first_file; /* those before it are passed over */

    /* These two are known before the first frame is handed over. */
    bool has_stacks;  /* a file has several frames */
    tr_stamp *stamps; /* of each file, from before it is read */

    /* For any thread. */
    tr_progress progress; /* only to cancel with */
    _Atomic uint64_t done;
    _Atomic uint64_t total; /* 0 while the frames are being counted */
} tr_every_frame;

/* Takes its own references and a copy of the measurement, which is flattened. */
void tr_every_frame_init(tr_every_frame *self, tr_sequence *sequence,
                         const tr_measurement *measurement, TrDeviceChoice *devices);
void tr_every_frame_clear(tr_every_frame *self);

/* `take` is as a tr_batch's, and an item's `file` is an index into the sequence. It blocks, so not
 * on the GTK thread. */
bool tr_every_frame_run(tr_every_frame *self, bool (*take)(void *context, tr_batch_item *item),
                        void *context, tr_error *error);

/* From 0 to 1. */
double tr_every_frame_fraction(const tr_every_frame *self);

/* The item's file and frame, for a message. The caller frees it. */
char *tr_every_frame_name(const tr_every_frame *self, const tr_batch_item *item);
