/* Paths that are kept in a file, and so are relative to that file's folder. */
#pragma once

#include "base/error.h"

/* The way to `path` from the folder of the file `home`, which need not exist yet. Both folders
 * must. Links to folders are resolved, since ".." follows them. The caller frees it. */
char *tr_path_relative(const char *home, const char *path, tr_error *error);

/* The reverse: a path that leads there from the working folder. The caller frees it. */
char *tr_path_beside(const char *home, const char *path, tr_error *error);
