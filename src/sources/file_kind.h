/* Which of a folder's files are frames. */
#pragma once

#include "formats/load_options.h"

/* A folder stands for its files of the first kind that it has, after TR_FILE_OTHER. */
typedef enum {
    TR_FILE_OTHER,
    TR_FILE_IMAGE, /* or with a raw layout, a dump */
    TR_FILE_VIDEO,
    TR_FILE_MATRIX, /* text */
} tr_file_kind;

/* Whether `name`, without its folder, is that of a hidden, temporary or spare copy of something, or
 * of a saved analysis. Such a file is never a frame, whatever it holds. */
bool tr_is_ignored_name(const char *name);

/* Of a regular file whose name is not ignored. A known suffix decides, so that a damaged image is
 * still listed and gets its error. Otherwise the first bytes do or, for a dump, the size. */
tr_file_kind tr_file_kind_of(const char *path, const tr_load_options *options);
