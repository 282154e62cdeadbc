#include "formats/common/input.h"

#include "base/atomic_file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MOST_BYTES_IN_MEMORY ((size_t)256 << 20)
#define END_BYTES 4096
#define CANCEL_CHECK_MS 100

tr_input tr_input_from_memory(const void *bytes, size_t length)
{
    return (tr_input){.length = length, .bytes = bytes, .descriptor = -1};
}

static bool write_temporary(const tr_input *input, const void *bytes, size_t length,
                            tr_error *error)
{
    return tr_write_all(input->descriptor, bytes, length, error) ||
           tr_fail(error, error->kind, "cannot keep a temporary copy (see TMPDIR): %s",
                   error->message);
}

bool tr_input_move_to_disk(tr_input *input, tr_error *error)
{
    if (input->descriptor >= 0)
        return true;
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/transect-XXXXXX", folder && folder[0] ? folder : "/tmp");
    input->descriptor = mkostemp(path, O_CLOEXEC);
    if (input->descriptor < 0)
        return tr_fail_errno(error, "cannot make a temporary copy (see TMPDIR)");
    unlink(path);
    const bool ok = write_temporary(input, input->owned, input->length, error);
    free(input->owned);
    input->bytes = input->owned = NULL;
    return ok;
}

bool tr_input_append(tr_input *input, const void *bytes, size_t length, tr_error *error)
{
    if (length == 0)
        return true;
    const uint64_t total = input->length + length;
    if (total > MOST_BYTES_IN_MEMORY && !tr_input_move_to_disk(input, error))
        return false;
    if (input->descriptor >= 0) {
        input->length = total;
        return write_temporary(input, bytes, length, error);
    }
    if (total > input->capacity) {
        const size_t capacity = TR_MIN(2 * total, MOST_BYTES_IN_MEMORY);
        uint8_t *grown = tr_resize(input->owned, capacity, 1, error);
        if (!grown)
            return false;
        input->bytes = input->owned = grown;
        input->capacity = capacity;
    }
    memcpy(input->owned + input->length, bytes, length);
    input->length = total;
    return true;
}

static bool read_stream(tr_input *input, int descriptor, tr_progress *progress, tr_error *error)
{
    while (tr_progress_check(progress, error)) {
        struct pollfd waiting = {.fd = descriptor, .events = POLLIN};
        if (poll(&waiting, 1, CANCEL_CHECK_MS) == 0)
            continue;
        uint8_t buffer[65536];
        const ssize_t got = read(descriptor, buffer, sizeof buffer);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return tr_fail_errno(error, NULL);
        if (got > 0 && !tr_input_append(input, buffer, (size_t)got, error))
            return false;
    }
    return false;
}

static bool sum_ends(const tr_input *input, uint32_t *checksum, tr_error *error)
{
    uint8_t ends[2 * END_BYTES];
    const size_t length = TR_MIN(input->length, END_BYTES);
    if (!tr_input_read(input, 0, ends, length, error) ||
        !tr_input_read(input, input->length - length, ends + length, length, error))
        return false;
    *checksum = (uint32_t)crc32(0, ends, (uInt)(2 * length));
    return true;
}

bool tr_input_check_unchanged(const tr_input *input, tr_error *error)
{
    struct stat status;
    if (!input->may_change)
        return true;
    if (fstat(input->descriptor, &status) != 0)
        return tr_fail_errno(error, "cannot read");
    const uint64_t length = (uint64_t)status.st_size;
    if (length < input->length)
        return tr_fail(error, TR_ERROR_INPUT, "the file was cut off while it was open");
    if (length == input->length && status.st_mtim.tv_sec == input->modified.tv_sec &&
        status.st_mtim.tv_nsec == input->modified.tv_nsec)
        return true;
    uint32_t checksum;
    return sum_ends(input, &checksum, error) &&
           ((length > input->length && checksum == input->ends_checksum) ||
            tr_fail(error, TR_ERROR_INPUT, "the file changed while it was open; open it again"));
}

bool tr_input_has(const tr_input *input, uint64_t offset, const char *bytes, size_t length,
                  bool *found, tr_error *error)
{
    char stored[16];
    const size_t left = offset < input->length ? TR_MIN(length, input->length - offset) : 0;
    if (left > 0 && !tr_input_read(input, offset, stored, left, error))
        return false;
    *found = left > 0 && memcmp(stored, bytes, left) == 0;
    return true;
}

bool tr_input_open(tr_input *input, const char *path, tr_progress *progress, tr_error *error)
{
    *input = tr_input_from_memory(NULL, 0);
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return tr_fail_errno(error, NULL);
    struct stat status;
    bool ok = fstat(descriptor, &status) == 0 || tr_fail_errno(error, NULL);
    if (ok && S_ISREG(status.st_mode) && status.st_size > 0 &&
        lseek(descriptor, 0, SEEK_CUR) == 0) {
        input->descriptor = descriptor;
        input->length = (uint64_t)status.st_size;
        input->may_change = true;
        input->modified = status.st_mtim;
        return sum_ends(input, &input->ends_checksum, error);
    }
    if (ok && S_ISDIR(status.st_mode))
        ok = tr_fail(error, TR_ERROR_INPUT, "this is a directory, not an image file");
    /* A device such as /dev/zero never ends. An empty one, or a terminal, does. */
    if (ok && (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) && strcmp(path, "-") != 0 &&
        !isatty(descriptor))
        ok = tr_fail(error, TR_ERROR_INPUT, "this is a device, not an image file");
    ok = ok && read_stream(input, descriptor, progress, error);
    close(descriptor);
    return ok;
}

void tr_input_close(tr_input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    free(input->owned);
    *input = tr_input_from_memory(NULL, 0);
}

bool tr_input_require(const tr_input *input, uint64_t offset, uint64_t length, tr_error *error)
{
    uint64_t end;
    if (__builtin_add_overflow(offset, length, &end))
        end = UINT64_MAX;
    if (end <= input->length)
        return true;
    return tr_fail(error, TR_ERROR_INPUT,
                   "the file is cut off: it has %" PRIu64 " bytes and needs at least %" PRIu64,
                   input->length, end);
}

bool tr_input_read(const tr_input *input, uint64_t offset, void *bytes, size_t length,
                   tr_error *error)
{
    if (!tr_input_require(input, offset, length, error))
        return false;
    if (input->bytes) {
        memcpy(bytes, input->bytes + offset, length);
        return true;
    }
    for (size_t done = 0; done < length;) {
        const ssize_t got = pread(input->descriptor, (uint8_t *)bytes + done, length - done,
                                  (off_t)(offset + done));
        if (got == 0)
            return tr_fail(error, TR_ERROR_INPUT, "the file was cut off while it was open");
        if (got < 0 && errno != EINTR)
            return tr_fail_errno(error, "cannot read");
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool tr_cursor_fill(tr_cursor *cursor, tr_error *error)
{
    if (!tr_input_require(cursor->input, cursor->position, 1, error))
        return false;
    const size_t length = TR_MIN(sizeof cursor->buffer, cursor->input->length - cursor->position);
    cursor->buffer_length = 0;
    if (!tr_input_read(cursor->input, cursor->position, cursor->buffer, length, error))
        return false;
    cursor->buffer_start = cursor->position;
    cursor->buffer_length = length;
    return true;
}

bool tr_cursor_read(tr_cursor *cursor, void *bytes, size_t length, tr_error *error)
{
    if (!tr_input_require(cursor->input, cursor->position, length, error))
        return false;
    for (size_t done = 0; done < length;) {
        if (cursor->position - cursor->buffer_start >= cursor->buffer_length &&
            !tr_cursor_fill(cursor, error))
            return false;
        const size_t start = cursor->position - cursor->buffer_start;
        const size_t part = TR_MIN(length - done, cursor->buffer_length - start);
        memcpy((uint8_t *)bytes + done, cursor->buffer + start, part);
        cursor->position += part;
        done += part;
    }
    return true;
}

char *tr_input_read_text(const tr_input *input, uint64_t offset, uint64_t length, tr_error *error)
{
    char *text =
        tr_input_require(input, offset, length, error) ? tr_alloc(length + 1, 1, error) : NULL;
    if (text && tr_input_read(input, offset, text, length, error))
        return text;
    free(text);
    return NULL;
}
