/* Files' names. A path that is kept in a file is relative to that file's folder. */
#pragma once

#include "base/error.h"

/* The way to `path` from the folder of the file `home`, which need not exist yet. Both folders
 * must. Links to folders are resolved, since ".." follows them. The caller frees it. */
char *tr_path_relative(const char *home, const char *path, tr_error *error);

/* The reverse: a path that leads there from the working folder. The caller frees it. */
char *tr_path_beside(const char *home, const char *path, tr_error *error);

/* Whether `name` ends, in either case, in a dot and one of `suffixes`, which have spaces between.
 */
bool tr_has_suffix(const char *name, const char *suffixes);
