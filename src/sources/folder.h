/* The images in a folder, in natural order. */
#pragma once

#include "formats/load_options.h"

/* Starts as {0}, and owns its strings. */
typedef struct {
    uint32_t count;
    char **paths;
} tr_paths;

/* Appends a copy. */
bool tr_paths_add(tr_paths *paths, const char *path, tr_error *error);

/* Frees the strings and leaves {0}. */
void tr_paths_clear(tr_paths *paths);

/* Like strcmp(), but numbers go by their value whatever their padding, and A to Z go with a to z.
 * It is the same in every locale, and 0 only for the same bytes. */
int tr_compare_naturally(const char *a, const char *b);

/* Sorts the paths from index `first` on in that order. */
void tr_paths_sort(tr_paths *paths, uint32_t first);

/* Appends the folder's images in natural order or, if it has none, its videos or else its text
 * matrices; see file_kind.h. Fails with TR_ERROR_INPUT if it has neither. A failure appends
 * nothing. */
bool tr_list_folder(const char *folder, const tr_load_options *options, tr_paths *paths,
                    tr_error *error);

/* Whether `path` leads, by whatever links, to a file that may be among those. It allocates nothing.
 */
bool tr_folder_has_frame(const char *folder, const char *path, const tr_load_options *options);

/* Appends, in no order, all the regular files in the folder whose names are not ignored. */
bool tr_list_files(const char *folder, tr_paths *paths, tr_error *error);

/* The path of `name` as the two above would write it. The caller frees it. */
char *tr_path_in(const char *folder, const char *name, tr_error *error);

/* Follows links. "-" is standard input, and never a folder. */
bool tr_is_folder(const char *path);
