/* Writes live results to a log on a thread of its own, for a caller that must not wait for a disk.
 * The rows are those that transect-cli would log. */
#pragma once

#include "export/exporter.h"

typedef struct tr_log_writer tr_log_writer;

/* Touches no file yet. The style's format is ignored. */
tr_log_writer *tr_log_writer_open(const char *path, tr_export_style style, tr_error *error);

/* Queues a frame's rows, with the number of frames dropped before it. If the disk is far behind,
 * this one is dropped too. False once the log has failed, as it does if the columns change. */
bool tr_log_writer_add(tr_log_writer *writer, tr_result *result, tr_origin origin, int64_t time_ns,
                       uint64_t dropped);

/* Waits for the queue to be written, frees the writer, and gives any failure. Accepts NULL. */
bool tr_log_writer_close(tr_log_writer *writer, tr_error *error);
