#include "sources/folder.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "sources/file_kind.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Takes the path over, which is NULL if it could not be allocated. */
static bool append(tr_paths *paths, char *path, tr_error *error)
{
    if (!path || !tr_grow(&paths->paths, paths->count, sizeof *paths->paths, error)) {
        free(path);
        return false;
    }
    paths->paths[paths->count++] = path;
    return true;
}

bool tr_paths_add(tr_paths *paths, const char *path, tr_error *error)
{
    return append(paths, tr_copy_string(path, error), error);
}

static void shorten(tr_paths *paths, uint32_t count)
{
    while (paths->count > count)
        free(paths->paths[--paths->count]);
}

void tr_paths_clear(tr_paths *paths)
{
    shorten(paths, 0);
    free(paths->paths);
    *paths = (tr_paths){0};
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* The end of a name or its stem comes first, so that a.tif is before a-2.tif and a2.tif. Then come
 * other marks, digits and letters. */
static int rank(char character)
{
    const int byte = (unsigned char)character;
    if (byte == '\0' || byte == '/' || byte == '.')
        return byte == '.' ? 2 : byte == '/';
    if (byte >= 'A' && byte <= 'Z')
        return 256 + byte - 'A' + 'a';
    return is_digit(character) || (byte >= 'a' && byte <= 'z') || byte > 127 ? 256 + byte
                                                                             : 3 + byte;
}

/* Moves past a run of digits of any length, and says how many follow its leading zeros. */
static size_t skip_number(const char **text)
{
    while (**text == '0')
        ++*text;
    size_t digits = 0;
    for (; is_digit(**text); ++*text)
        digits++;
    return digits;
}

int tr_compare_naturally(const char *a, const char *b)
{
    for (const char *x = a, *y = b; *x || *y;) {
        int order;
        if (is_digit(*x) && is_digit(*y)) {
            const size_t in_x = skip_number(&x), in_y = skip_number(&y);
            order = in_x == in_y ? memcmp(x - in_x, y - in_y, in_x) : in_x < in_y ? -1 : 1;
        } else {
            order = *x == *y ? 0 : rank(*x) - rank(*y);
            x++;
            y++;
        }
        if (order)
            return order;
    }
    return strcmp(a, b);
}

static int compare_paths(const void *a, const void *b)
{
    return tr_compare_naturally(*(char *const *)a, *(char *const *)b);
}

void tr_paths_sort(tr_paths *paths, uint32_t first)
{
    if (first < paths->count)
        qsort(paths->paths + first, paths->count - first, sizeof *paths->paths, compare_paths);
}

char *tr_path_in(const char *folder, const char *name, tr_error *error)
{
    size_t length = strlen(folder);
    while (length > 0 && folder[length - 1] == '/')
        length--;
    const size_t size = length + strlen(name) + 2;
    char *path = tr_alloc(size, 1, error);
    if (path)
        snprintf(path, size, "%.*s/%s", (int)length, folder, name);
    return path;
}

bool tr_is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_regular(DIR *listing, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_REG;
    return fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode);
}

bool tr_list_files(const char *folder, tr_paths *paths, tr_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return tr_fail_errno(error, NULL);
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            ok = errno == 0 || tr_fail_errno(error, NULL);
            break;
        }
        if (!tr_is_ignored_name(entry->d_name) && is_regular(listing, entry))
            ok = append(paths, tr_path_in(folder, entry->d_name, error), error);
    }
    closedir(listing);
    return ok;
}

bool tr_folder_has_frame(const char *folder, const char *path, const tr_load_options *options)
{
    DIR *listing = tr_is_folder(folder) && tr_holds_data(path) ? opendir(folder) : NULL;
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
        char own[PATH_MAX];
        snprintf(own, sizeof own, "%s/%s", folder, entry->d_name);
        found = !tr_is_ignored_name(entry->d_name) && tr_same_file(own, path) &&
                tr_file_kind_of(own, options) != TR_FILE_OTHER;
    }
    if (listing)
        closedir(listing);
    return found;
}

bool tr_list_folder(const char *folder, const tr_load_options *options, tr_paths *paths,
                    tr_error *error)
{
    const uint32_t before = paths->count;
    tr_paths files = {0};
    tr_file_kind listed = TR_FILE_MATRIX;
    bool ok = tr_list_files(folder, &files, error);
    for (uint32_t i = 0; ok && i < files.count; i++) {
        const tr_file_kind kind = tr_file_kind_of(files.paths[i], options);
        if (kind != TR_FILE_OTHER && kind < listed) {
            shorten(paths, before);
            listed = kind;
        }
        if (kind == listed)
            ok = tr_paths_add(paths, files.paths[i], error);
    }
    tr_paths_clear(&files);
    if (!ok) {
        shorten(paths, before);
        return false;
    }
    tr_paths_sort(paths, before);
    return paths->count > before ||
           tr_fail(error, TR_ERROR_INPUT, "there are no images in this folder");
}
