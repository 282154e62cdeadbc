#include "base/path.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *name_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The real path of a file's folder, ending in a slash. */
static bool real_folder(const char *path, char real[PATH_MAX + 1], tr_error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name_in(path) - path), path);
    if (!realpath(folder, real))
        return tr_fail_errno(error, path);
    const size_t length = strlen(real);
    if (length > 1)
        memcpy(real + length, "/", 2);
    return true;
}

/* A file that is reached through a link belongs with its neighbours, and not with the link's. */
static const char *follow(const char *home, char real[PATH_MAX])
{
    struct stat status;
    return lstat(home, &status) == 0 && S_ISLNK(status.st_mode) && realpath(home, real) ? real
                                                                                        : home;
}

static char *finish(tr_text *text, tr_error *error)
{
    if (!tr_text_ok(text, error))
        tr_text_clear(text);
    return text->data;
}

char *tr_path_relative(const char *home, const char *path, tr_error *error)
{
    char target[PATH_MAX], from[PATH_MAX + 1], to[PATH_MAX + 1];
    if (!real_folder(follow(home, target), from, error) || !real_folder(path, to, error))
        return NULL;
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    tr_text way = {0};
    for (const char *rest = from + shared; *rest; rest++)
        tr_text_append(&way, *rest == '/' ? "../" : "");
    tr_text_printf(&way, "%s%s", to + shared, name_in(path));
    return finish(&way, error);
}

char *tr_path_beside(const char *home, const char *path, tr_error *error)
{
    char target[PATH_MAX];
    home = follow(home, target);
    tr_text way = {0};
    tr_text_printf(&way, "%.*s%s", path[0] == '/' ? 0 : (int)(name_in(home) - home), home, path);
    return finish(&way, error);
}

/* Not tolower(), which follows the locale: in Turkish "TIF" would not be "tif". */
static bool same_letters(const char *text, const char *lower, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] != lower[i] &&
            !(text[i] >= 'A' && text[i] <= 'Z' && text[i] - 'A' + 'a' == lower[i]))
            return false;
    return true;
}

bool tr_has_suffix(const char *name, const char *suffixes)
{
    const size_t length = strlen(name);
    while (*suffixes) {
        const size_t tail = strcspn(suffixes, " ");
        if (length > tail && name[length - tail - 1] == '.' &&
            same_letters(name + length - tail, suffixes, tail))
            return true;
        suffixes += tail + (suffixes[tail] == ' ');
    }
    return false;
}
