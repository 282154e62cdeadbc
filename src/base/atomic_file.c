#include "base/atomic_file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40

struct tr_atomic_file {
    int descriptor;
    char target[PATH_MAX];         /* empty when writing directly */
    char temporary[PATH_MAX + 64]; /* empty while the file has no name */
    char handle[32];               /* the descriptor's path under /proc */
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Gives the open file a name beside the target, or creates one there if none is open. */
static bool take_name(tr_atomic_file *file)
{
    static atomic_uint serial;
    for (;;) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.transect-%ld-%u.part",
                 folder_length(file->target), file->target, (long)getpid(),
                 atomic_fetch_add(&serial, 1));
        if (file->descriptor < 0) {
            file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            if (file->descriptor >= 0)
                return true;
        } else if (!linkat(AT_FDCWD, file->handle, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW)) {
            return true;
        }
        file->temporary[0] = '\0';
        if (errno != EEXIST)
            return false;
    }
}

/* A file without a name vanishes however the program ends. NFS and FAT have none. */
static bool open_temporary(tr_atomic_file *file)
{
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(file->target), file->target);
    file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (file->descriptor >= 0) {
        snprintf(file->handle, sizeof file->handle, "/proc/self/fd/%d", file->descriptor);
        if (access(file->handle, F_OK) == 0)
            return true;
        close(file->descriptor);
        file->descriptor = -1;
    }
    return take_name(file);
}

/* Unlike realpath(), this follows a link to a file that is not there yet. */
static bool follow_links(const char *path, char target[PATH_MAX])
{
    char link[PATH_MAX];
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int count = 0; length < PATH_MAX && count < MOST_LINKS; count++) {
        const ssize_t got = readlink(target, link, sizeof link);
        if (got <= 0)
            return true;
        const int kept = link[0] == '/' ? 0 : folder_length(target);
        length = kept + snprintf(target + kept, (size_t)(PATH_MAX - kept), "%.*s", (int)got, link);
    }
    errno = ENAMETOOLONG;
    return false;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool open_target(tr_atomic_file *file, const char *path)
{
    struct stat old, standard;
    if (stat(path, &old) != 0)
        return errno == ENOENT && path[0] != '\0' && follow_links(path, file->target) &&
               open_temporary(file);
    /* As /dev/stdout is, when the shell appends it to a file that must not be replaced. */
    if (fstat(STDOUT_FILENO, &standard) == 0 && S_ISREG(old.st_mode) && is_same(&old, &standard))
        return (file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0;
    if (!S_ISREG(old.st_mode))
        return (file->descriptor = open(path, O_WRONLY | O_CLOEXEC)) >= 0;
    /* A rename would get round a read-only file's protection. */
    if (access(path, W_OK) != 0 || !follow_links(path, file->target) || !open_temporary(file))
        return false;
    /* Only root may give a file away, but a member of its group can keep that. */
    const bool same_group = fchown(file->descriptor, old.st_uid, old.st_gid) == 0 ||
                            fchown(file->descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(file->descriptor, old.st_mode & (same_group ? 0777 : 0707 | (old.st_mode & 07) << 3));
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
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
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
    const bool direct = file->target[0] == '\0';
    if (!direct && (fsync(file->descriptor) != 0 || (!file->temporary[0] && !take_name(file)) ||
                    rename(file->temporary, file->target) != 0)) {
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
    return stat(first, &a) == 0 && stat(second, &b) == 0 && is_same(&a, &b);
}

bool tr_same_input(const char *path, const char *input)
{
    return tr_same_file(path, strcmp(input, "-") == 0 ? "/dev/stdin" : input);
}

bool tr_holds_data(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

void tr_reserve_standard_streams(void)
{
    /* Each is opened the wrong way round, so that using it still fails. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}
