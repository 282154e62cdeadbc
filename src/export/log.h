/* A CSV file that is appended to, run after run. It has one header, and only whole rows however the
 * program ends. Only one program at a time may write it. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct tr_log tr_log;

/* Nothing is created or changed until the first append. A pipe or a device is written as it is. */
tr_log *tr_log_open(const char *path, tr_error *error);

/* Appends whole lines, all or none. The first call's start with the header, which is left out if
 * the file has it already, and refused if the file has another. If the file has been replaced,
 * emptied or removed meanwhile, the lines go to the one that is at the path now. */
bool tr_log_append(tr_log *log, const char *lines, size_t length, tr_error *error);

/* Whether an append removed an unfinished last row, such as a power cut leaves. */
bool tr_log_was_mended(const tr_log *log);

/* Waits until the rows are on the disk, and frees the log. Accepts NULL. */
bool tr_log_close(tr_log *log, tr_error *error);
