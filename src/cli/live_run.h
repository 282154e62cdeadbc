/* A live run measures a camera, or a watched file or folder, until it is stopped. */
#pragma once

#include "analysis/batch.h"
#include "cli/report.h"

/* --watch, --skip-existing, --count and --log, and NULL. */
extern const tr_parameter *const tr_live_parameters[];

bool tr_is_live(const tr_arguments *given, char *const *operands, uint32_t count);

/* Reports those of a command's options that contradict each other, or do not suit its files. */
tr_exit tr_check_live(const char *command, const tr_arguments *given, char *const *operands,
                      uint32_t count);

/* From now on, Ctrl+C and a request to terminate call `stop` in a signal handler. With NULL they do
 * nothing, so that a second Ctrl+C cannot cut a file's end off. */
void tr_on_interrupt(void (*stop)(void *context), void *context);

/* A feed that those two cancel, until it is closed. Closing accepts NULL. */
tr_feed *tr_live_feed_open(const char *path, const tr_load_options *options,
                           const tr_arguments *given, tr_error *error);
void tr_live_feed_close(tr_feed *feed);

/* Runs the batch on the frames that come to `path`. Ctrl+C or a request to terminate ends it
 * between two frames, as TR_ERROR_CANCELLED. */
bool tr_run_live(tr_batch *batch, const char *path, const tr_arguments *given, tr_error *error);
