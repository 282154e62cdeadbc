#include "base/atomic_file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct tr_atomic_file {
    int descriptor;
    char target[PATH_MAX];
    char temporary[PATH_MAX + 64]; /* empty when writing directly */
};

static bool open_temporary(tr_atomic_file *file)
{
    static atomic_uint serial;
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash - file->target) + 1 : 0;
    do {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.transect-%ld-%u.part",
                 folder_length, file->target, (long)getpid(), atomic_fetch_add(&serial, 1));
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file->descriptor < 0 && errno == EEXIST);
    return file->descriptor >= 0;
}

static bool open_target(tr_atomic_file *file, const char *path)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        if (errno != ENOENT || path[0] == '\0')
            return false;
        snprintf(file->target, sizeof file->target, "%s", path);
        return open_temporary(file);
    }
    if (!S_ISREG(old.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0;
    }
    /* A rename would get round a read-only file's protection. */
    if (access(path, W_OK) != 0 || !realpath(path, file->target) || !open_temporary(file))
        return false;
    fchmod(file->descriptor, old.st_mode & 0777);
    return true;
}

tr_atomic_file *tr_atomic_file_open(const char *path, tr_error *error)
{
    tr_atomic_file *file = tr_alloc(1, sizeof *file, error);
    if (file && !open_target(file, path)) {
        tr_error_set_errno(error, "cannot write");
        free(file);
        return NULL;
    }
    return file;
}

bool tr_write_all(int descriptor, const void *bytes, size_t length, tr_error *error)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return tr_fail_errno(error, "cannot write");
        done += (size_t)TR_MAX(written, 0);
    }
    return true;
}

bool tr_atomic_file_write(tr_atomic_file *file, const void *bytes, size_t length, tr_error *error)
{
    return tr_write_all(file->descriptor, bytes, length, error);
}

bool tr_atomic_file_commit(tr_atomic_file *file, tr_error *error)
{
    const bool direct = file->temporary[0] == '\0';
    if (!direct && (fsync(file->descriptor) != 0 || rename(file->temporary, file->target) != 0)) {
        tr_error_set_errno(error, "cannot write");
        tr_atomic_file_abandon(file);
        return false;
    }
    close(file->descriptor);
    free(file);
    return true;
}

void tr_atomic_file_abandon(tr_atomic_file *file)
{
    if (!file)
        return;
    close(file->descriptor);
    if (file->temporary[0] != '\0')
        unlink(file->temporary);
    free(file);
}

bool tr_write_file(const char *path, const void *bytes, size_t length, tr_error *error)
{
    tr_atomic_file *file = tr_atomic_file_open(path, error);
    if (!file)
        return false;
    if (tr_atomic_file_write(file, bytes, length, error))
        return tr_atomic_file_commit(file, error);
    tr_atomic_file_abandon(file);
    return false;
}

bool tr_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
