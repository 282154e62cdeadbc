/* Writes a file whole or not at all: into a neighbour, which takes its place at the end. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct tr_atomic_file tr_atomic_file;

/* A symbolic link is followed, an old file's permissions are kept, and a pipe, a device or standard
 * output is written directly. End with exactly one of commit and abandon. */
tr_atomic_file *tr_atomic_file_open(const char *path, tr_error *error);
bool tr_atomic_file_write(tr_atomic_file *file, const void *bytes, size_t length, tr_error *error);
bool tr_atomic_file_commit(tr_atomic_file *file, tr_error *error);
void tr_atomic_file_abandon(tr_atomic_file *file);

/* All of the above in one call. */
bool tr_write_file(const char *path, const void *bytes, size_t length, tr_error *error);

/* Writes every byte to an open descriptor. */
bool tr_write_all(int descriptor, const void *bytes, size_t length, tr_error *error);

/* True if both paths lead to one existing file, by whatever links. */
bool tr_same_file(const char *first, const char *second);

/* The same for an input, where "-" is standard input. */
bool tr_same_input(const char *path, const char *input);

/* Whether `path` leads to a regular file that is not empty, and so has something to lose. */
bool tr_holds_data(const char *path);

/* Fills any of descriptors 0 to 2 that is closed, or a message could land in the next file opened.
 */
void tr_reserve_standard_streams(void);
