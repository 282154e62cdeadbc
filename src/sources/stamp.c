#include "sources/stamp.h"

#include <string.h>
#include <sys/stat.h>

/* A file may claim any date, so the product is left to wrap round. */
static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static tr_stamp stamp_of_type(const char *path, mode_t type)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || (status.st_mode & S_IFMT) != type)
        return (tr_stamp){0};
    return (tr_stamp){status.st_ino, (uint64_t)status.st_size, nanoseconds(status.st_mtim),
                      nanoseconds(status.st_ctim)};
}

tr_stamp tr_stamp_of(const char *path)
{
    return stamp_of_type(path, S_IFREG);
}

tr_stamp tr_stamp_of_folder(const char *path)
{
    return stamp_of_type(path, S_IFDIR);
}
