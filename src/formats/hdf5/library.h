/* The way into the HDF5 library: its lock, its errors, and files and links opened so that one that
 * is missing is named. The rest of this folder, but for chunks.h, is called only under the lock. */
#pragma once

#include "formats/format.h"

#include <hdf5.h>

#define TR_H5_NAME_SIZE 512

/* Not every build of HDF5 is thread-safe, and one that is has a single lock as well. */
void tr_h5_lock(void);
void tr_h5_unlock(void);

/* Closes an identifier of any kind, and accepts those that stand for none. */
void tr_h5_close(hid_t *id);

/* Declares an identifier that is closed at the end of its block. */
#define TR_H5_LOCAL __attribute__((cleanup(tr_h5_close))) hid_t

/* Takes the cause from the library, so it must come straight after the call that failed. */
void tr_h5_set_error(tr_error *error);
#define tr_h5_fail(error) (tr_h5_set_error(error), false)

/* Puts words before the error's cause, and is false. */
bool tr_h5_explain(tr_error *error, const char *format, ...) TR_PRINTF(2);

/* These return a negative identifier on failure. */

hid_t tr_h5_open_input(tr_reader *reader, tr_error *error);

/* The object at `path`, through links of any kind. */
hid_t tr_h5_open(hid_t from, const char *path, tr_error *error);

/* The same in a file that the file of `from` refers to. "." is that file itself. */
hid_t tr_h5_open_in(hid_t from, const char *file, const char *path, tr_error *error);

/* Whether `group`, which may be none, has a link of this name, even one that leads nowhere. */
bool tr_h5_has(hid_t group, const char *name);

/* For what a file need not have: none if the link is absent or leads nowhere. */
hid_t tr_h5_open_optional(hid_t group, const char *name);

bool tr_h5_is_same(hid_t a, hid_t b);

/* If the object's file is being written for live readers, its length now, and otherwise 0. */
uint64_t tr_h5_live_length(hid_t object);
