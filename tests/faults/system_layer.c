/* Our own calls to the system, and not those of the shared libraries. The kinds of fault:
 *   memory   an allocation fails
 *   read     a read gives an I/O error
 *   shrink, rewrite, append, vanish   that happens to FAULT_FILE just before a read
 *   disk     a step in writing a file finds the disk full
 *   kill     the program is killed just before such a step
 * With FAULT_NO_TMPFILE set, files cannot be made without a name, as on NFS. */
#include "fault.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRAP(type, name, ...)                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                        \
    type faulty_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                      \
    type faulty_##name(__VA_ARGS__)

enum {
    MOST_BLOCKS = 4096
};

/* We also free what libraries have allocated, so only known blocks are counted. */
static void *blocks[MOST_BLOCKS];
static size_t block_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *remember(void *block)
{
    pthread_mutex_lock(&lock);
    if (block && block_count < MOST_BLOCKS) {
        blocks[block_count++] = block;
        fault_held++;
    }
    pthread_mutex_unlock(&lock);
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&lock);
    for (size_t i = block_count; i-- > 0;)
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            fault_held--;
            break;
        }
    pthread_mutex_unlock(&lock);
}

static bool fails(const char *kind, int code)
{
    const bool due = fault_due(kind);
    if (due)
        errno = code;
    return due;
}

WRAP(void *, malloc, size_t size)
{
    return fails("memory", ENOMEM) ? NULL : remember(real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return fails("memory", ENOMEM) ? NULL : remember(real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size)
{
    if (fails("memory", ENOMEM))
        return NULL;
    forget(block);
    return remember(real_realloc(block, size));
}

WRAP(void, free, void *block)
{
    forget(block);
    real_free(block);
}

WRAP(int, open64, const char *path, int flags, ...)
{
    const bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started just above */
    const mode_t mode = nameless || (flags & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    errno = EOPNOTSUPP;
    return nameless && getenv("FAULT_NO_TMPFILE") ? -1 : real_open64(path, flags, mode);
}

/* Writes zeros from the middle of the file to its end, or as many after its end. */
static void scribble(const char *path, off_t size, bool append)
{
    FILE *file = fopen(path, "r+");
    if (!file || fseeko(file, append ? size : size / 2, SEEK_SET) != 0)
        abort();
    for (off_t at = size / 2; at < size; at++)
        fputc(0, file);
    fclose(file);
}

static void meddle(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    if (fault_due("shrink") && truncate(path, status.st_size / 2) != 0)
        abort();
    if (fault_due("rewrite"))
        scribble(path, status.st_size, false);
    if (fault_due("append"))
        scribble(path, status.st_size, true);
    if (fault_due("vanish"))
        unlink(path);
}

WRAP(ssize_t, pread64, int descriptor, void *bytes, size_t length, off_t offset)
{
    meddle(getenv("FAULT_FILE"));
    return fails("read", EIO) ? -1 : real_pread64(descriptor, bytes, length, offset);
}

static bool step_fails(void)
{
    if (fault_due("kill"))
        raise(SIGKILL);
    return fails("disk", ENOSPC);
}

/* A little at a time, so that a fault can come halfway. The standard streams are spared. */
WRAP(ssize_t, write, int descriptor, const void *bytes, size_t length)
{
    if (descriptor <= STDERR_FILENO)
        return real_write(descriptor, bytes, length);
    return step_fails() ? -1 : real_write(descriptor, bytes, length < 64 ? length : 64);
}

WRAP(int, fsync, int descriptor)
{
    return step_fails() ? -1 : real_fsync(descriptor);
}

WRAP(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return step_fails() ? -1 : real_linkat(from_folder, from, to_folder, to, flags);
}

/* A kill here, between naming the finished file and moving it, cannot be guarded against. */
WRAP(int, rename, const char *from, const char *to)
{
    return fails("disk", ENOSPC) ? -1 : real_rename(from, to);
}
