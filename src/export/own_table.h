/* Tells a table that Transect wrote from any other file, which a new table must not replace. */
#pragma once

#include <stdbool.h>

/* Whether a table may take the place of what `path` leads to: nothing, an empty file, a pipe, a
 * device, or one of our own tables in any format and with any delimiter. A file that cannot be read
 * may be anything, and so may not be replaced. */
bool tr_table_may_replace(const char *path);
