/* The machine's devices and the one in use. It owns the window's one evaluator, so that an image is
 * sent to a device once, whoever asks. A thread that uses the evaluator must hold a reference.
 *
 * Property: id (of the device in use; NULL until they have been found).
 * Signals: changed::found, once; changed::chosen, by the user; changed::failed; changed::closing */
#pragma once

#include "analysis/evaluator.h"
#include "app/models/messages.h"

#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(TrDeviceChoice, tr_device_choice, TR, DEVICE_CHOICE, TrModel)

/* `wanted` may be NULL. It is `recalled` if it comes from the last run, not the command line. */
TrDeviceChoice *tr_device_choice_new(TrMessages *messages, const char *wanted, bool recalled);

tr_evaluator *tr_device_choice_get_evaluator(TrDeviceChoice *self);

/* Runs a task that may call into a driver. It must not hold the application unless it writes a
 * file, since that call may never return. */
void tr_device_choice_run(TrDeviceChoice *self, GTask *task, GTaskThreadFunc work);

/* Runs the main loop until all such tasks have ended. */
void tr_device_choice_wait(TrDeviceChoice *self);

/* It is empty until they have been found. */
const tr_device_list *tr_device_choice_get_list(TrDeviceChoice *self);
uint32_t tr_device_choice_get_index(TrDeviceChoice *self);

/* Until they have been found, this is what was wanted. */
const char *tr_device_choice_get_id(TrDeviceChoice *self);

bool tr_device_choice_is_recalled(TrDeviceChoice *self);

/* Takes the device that was wanted, or says which stands in for it. */
void tr_device_choice_set_list(TrDeviceChoice *self, const tr_device_list *list);

/* By any name that --device takes. One that is unknown is reported. */
void tr_device_choice_choose(TrDeviceChoice *self, const char *name);

/* Moves on to the next device, aloud. False if this one is the last. */
bool tr_device_choice_fall_back(TrDeviceChoice *self, const tr_error *cause);

/* Whether another device might do better. Otherwise the image or the analysis is at fault. */
static inline bool tr_blames_device(const tr_error *error)
{
    return error->kind == TR_ERROR_DEVICE || error->kind == TR_ERROR_MEMORY;
}

/* Moves to the host once the window has gone. It is not remembered as the user's choice. */
void tr_device_choice_finish_on_host(TrDeviceChoice *self);
