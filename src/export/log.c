#include "export/log.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define LEAST_PAGE 4096

struct tr_log {
    char *path;
    int descriptor; /* -1 until the file is there */
    char *header;   /* with its line break; NULL until the first append */
    off_t size;     /* of the file after our last write; -1 before the first */
    bool is_regular, was_mended;
};

static bool open_file(tr_log *log, tr_error *error)
{
    struct stat status;
    log->is_regular = stat(log->path, &status) != 0 || S_ISREG(status.st_mode);
    log->descriptor = open(
        log->path, O_APPEND | O_CLOEXEC | (log->is_regular ? O_RDWR | O_CREAT : O_WRONLY), 0666);
    if (log->descriptor < 0)
        return tr_fail_errno(error, "cannot write");
    /* Some network shares have no locks, which is no reason to refuse them. */
    return !log->is_regular || flock(log->descriptor, LOCK_EX | LOCK_NB) == 0 ||
           errno != EWOULDBLOCK ||
           tr_fail(error, TR_ERROR_IO, "another program is writing this log");
}

static bool can_create(const char *path, tr_error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return access(dirname(folder), W_OK) == 0 || tr_fail_errno(error, "cannot write");
}

tr_log *tr_log_open(const char *path, tr_error *error)
{
    tr_log *log = tr_alloc(1, sizeof *log, error);
    if (!log)
        return NULL;
    log->descriptor = -1;
    log->size = -1;
    if ((log->path = tr_copy_string(path, error)) &&
        (access(path, F_OK) == 0 ? open_file(log, error) : can_create(path, error)))
        return log;
    tr_error unused;
    tr_log_close(log, &unused);
    return NULL;
}

/* `header` is without its line break. A spreadsheet may have saved the log with a byte order mark
 * and carriage returns. `only` becomes true if the file holds nothing else, not even a break. */
static bool check_header(const tr_log *log, const char *header, size_t length, bool *only,
                         tr_error *error)
{
    const size_t mark = strlen(BYTE_ORDER_MARK), size = length + mark + 1;
    char *head = tr_alloc(size + 1, 1, error);
    bool same =
        head && (pread(log->descriptor, head, size, 0) >= 0 || tr_fail_errno(error, "cannot read"));
    if (same) {
        const char *own = head + (strncmp(head, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
        const size_t own_length = strcspn(own, "\r\n");
        *only = own[own_length] == '\0';
        same = own_length == length && memcmp(own, header, length) == 0;
        size_t shared = 0;
        for (size_t i = 0; i < TR_MIN(length, own_length) && own[i] == header[i]; i++)
            shared = strchr(",;\t", own[i]) ? i + 1 : shared;
        if (!same)
            tr_error_set(error, TR_ERROR_INPUT,
                         "its columns differ from this table's, from '%.*s' on, so it is left as "
                         "it is; log to another file",
                         (int)TR_MIN(length - shared, 60), header + shared);
    }
    free(head);
    return same;
}

/* A row ends with its time, a delimiter and the number dropped. */
static bool ends_as_row(const char *text, size_t length)
{
    size_t end = length;
    while (end > 0 && text[end - 1] >= '0' && text[end - 1] <= '9')
        end--;
    return end < length && end >= 2 && text[end - 2] == 'Z';
}

/* A whole last row that an editor has left without its break gets one. Any other is removed. */
static bool mend_end(tr_log *log, off_t size, bool only_header, tr_error *error)
{
    char block[4096];
    for (off_t end = size; end > 0;) {
        const size_t length = (size_t)TR_MIN(end, (off_t)sizeof block);
        if (pread(log->descriptor, block, length, end - (off_t)length) != (ssize_t)length)
            return tr_fail_errno(error, "cannot read");
        if (end == size && block[length - 1] == '\n')
            return true;
        if (only_header || (end == size && ends_as_row(block, length)))
            return tr_write_all(log->descriptor, "\n", 1, error);
        end -= (off_t)length;
        const char *last_break = memrchr(block, '\n', length);
        log->was_mended |= last_break != NULL;
        if (last_break)
            return ftruncate(log->descriptor, end + (last_break + 1 - block)) == 0 ||
                   tr_fail_errno(error, "cannot write");
    }
    return tr_fail(error, TR_ERROR_INPUT,
                   "its lines do not end in line feeds; log to another file");
}

/* Returns errno's value, or 0. It calls nothing but the system, since a child of vfork() runs it.
 */
static int write_or_undo(int descriptor, off_t size, const char *lines, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, lines + done, length - done);
        const int failure = errno;
        if (written < 0 && failure != EINTR)
            return ftruncate(descriptor, size) == 0 ? failure : errno;
        done += (size_t)TR_MAX(written, 0);
    }
    return 0;
}

/* Linux gives up a write between two pages if the program is killed, which would tear a row. So a
 * write that spans pages is made by a child in a process group of its own, which the kill does not
 * reach. The child borrows our memory, and so costs some 100 µs however large the program is. */
static int write_beyond_kill(int descriptor, off_t size, const char *lines, size_t length)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    const pid_t child = vfork();
    if (child == 0) {
        setpgid(0, 0);
        _exit(write_or_undo(descriptor, size, lines, length));
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    int status = 0;
    const int failure = child < 0 ? write_or_undo(descriptor, size, lines, length) : 0;
    if (child > 0)
        waitpid(child, &status, 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure || WEXITSTATUS(status))
        return failure ? failure : WEXITSTATUS(status);
    /* The status is lost if SIGCHLD is ignored, and the child may have been killed by itself. */
    if (lseek(descriptor, 0, SEEK_END) >= size + (off_t)length)
        return 0;
    return ftruncate(descriptor, size) == 0 ? EIO : errno;
}

static bool write_lines(tr_log *log, const char *lines, size_t length, tr_error *error)
{
    const off_t size = lseek(log->descriptor, 0, SEEK_END);
    if (size >= 0)
        errno = (size_t)size % LEAST_PAGE + length <= LEAST_PAGE
                    ? write_or_undo(log->descriptor, size, lines, length)
                    : write_beyond_kill(log->descriptor, size, lines, length);
    if (errno != 0)
        return tr_fail_errno(error, "cannot write");
    log->size = size + (off_t)length;
    return true;
}

/* An editor saves a file by putting a new one in its place. Rows that went on into the old one
 * would be lost without a word. */
static bool is_at_its_path(const tr_log *log)
{
    struct stat own, named;
    if (stat(log->path, &named) != 0)
        return errno != ENOENT;
    return fstat(log->descriptor, &own) != 0 ||
           (own.st_dev == named.st_dev && own.st_ino == named.st_ino);
}

/* The header and the first rows are one write, so that no log is left with a header alone. */
static bool write_with_header(tr_log *log, const char *rows, size_t length, tr_error *error)
{
    tr_text all = {0};
    tr_text_append(&all, log->header);
    tr_text_append_bytes(&all, rows, length);
    const bool done = tr_text_ok(&all, error) && write_lines(log, all.data, all.length, error);
    tr_text_clear(&all);
    return done;
}

/* Unless the file is as we left it, its header is checked and its end mended first. */
static bool write_rows(tr_log *log, const char *rows, size_t length, tr_error *error)
{
    const off_t size = lseek(log->descriptor, 0, SEEK_END);
    if (size <= 0)
        return write_with_header(log, rows, length, error);
    bool only_header = false;
    return (size == log->size ||
            (check_header(log, log->header, strlen(log->header) - 1, &only_header, error) &&
             mend_end(log, size, only_header, error))) &&
           write_lines(log, rows, length, error);
}

bool tr_log_append(tr_log *log, const char *lines, size_t length, tr_error *error)
{
    if (length == 0)
        return true;
    if (log->descriptor >= 0 && log->is_regular && !is_at_its_path(log)) {
        close(log->descriptor);
        log->descriptor = -1;
        log->size = -1;
    }
    if (log->descriptor < 0 && !open_file(log, error))
        return false;
    if (!log->is_regular)
        return tr_write_all(log->descriptor, lines, length, error);
    size_t skipped = 0;
    if (!log->header) {
        skipped = (size_t)((const char *)memchr(lines, '\n', length) - lines) + 1;
        if (!(log->header = tr_alloc(skipped + 1, 1, error)))
            return false;
        memcpy(log->header, lines, skipped);
    }
    return write_rows(log, lines + skipped, length - skipped, error);
}

bool tr_log_was_mended(const tr_log *log)
{
    return log->was_mended;
}

bool tr_log_close(tr_log *log, tr_error *error)
{
    if (!log)
        return true;
    const bool done =
        log->size < 0 || fsync(log->descriptor) == 0 || tr_fail_errno(error, "cannot write");
    if (log->descriptor >= 0)
        close(log->descriptor);
    free(log->header);
    free(log->path);
    free(log);
    return done;
}
