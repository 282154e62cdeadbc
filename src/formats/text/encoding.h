/* The bytes of a text file, taken as they are unless a byte-order mark says that they are UTF-16.
 */
#pragma once

#include "formats/format.h"

bool tr_looks_like_text(const tr_head *head);

/* The whole file without its byte-order mark, NUL-terminated, with UTF-16 made UTF-8 and every line
 * break made LF. The caller frees it. */
char *tr_read_text(const tr_input *input, tr_error *error);

/* The same for a table that an option names. It refuses a file that is not text. */
char *tr_read_table_text(const char *path, tr_error *error);
