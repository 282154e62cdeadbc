/* The bytes of a file, at any offset and from any thread. They are read, not mapped, so that a file
 * that shrinks gives an error and not a signal. */
#pragma once

#include "base/progress.h"

#include <stddef.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    uint64_t length;
    const uint8_t *bytes; /* NULL if they are behind `descriptor` */
    int descriptor;
    uint8_t *owned; /* `bytes`, if they are ours to free */
    size_t capacity;
    bool may_change; /* it is the user's own file, and no copy */
    struct timespec modified;
    uint32_t ends_checksum;
} tr_input;

/* "-" is standard input. A pipe is read to its end first. Close the input even if this fails. */
bool tr_input_open(tr_input *input, const char *path, tr_progress *progress, tr_error *error);

/* Borrows the bytes. With none, it is an empty input to append to. */
tr_input tr_input_from_memory(const void *bytes, size_t length);

/* Keeps the bytes in memory while they are few, and in a temporary file after that. */
bool tr_input_append(tr_input *input, const void *bytes, size_t length, tr_error *error);

/* Starts that file at once, for an input that is being appended to. */
bool tr_input_move_to_disk(tr_input *input, tr_error *error);
void tr_input_close(tr_input *input);

/* Fails if the file has been written to since it was opened, unless only at its end, as by a camera
 * that is still recording. What was read before a success belongs to one version of it. */
bool tr_input_check_unchanged(const tr_input *input, tr_error *error);

/* Whether these bytes, or as many of them as the file has left, are at `offset`. At most 16. */
bool tr_input_has(const tr_input *input, uint64_t offset, const char *bytes, size_t length,
                  bool *found, tr_error *error);

/* Fails, saying that the file is cut off, unless it holds all of these bytes. */
bool tr_input_require(const tr_input *input, uint64_t offset, uint64_t length, tr_error *error);
bool tr_input_read(const tr_input *input, uint64_t offset, void *bytes, size_t length,
                   tr_error *error);

/* These bytes with a zero after them, for the caller to free. */
char *tr_input_read_text(const tr_input *input, uint64_t offset, uint64_t length, tr_error *error);

/* Buffered reading in order, for one thread. Start it as {.input = …, .position = …}, and assign
 * to `position` to seek. */
typedef struct {
    const tr_input *input;
    uint64_t position;
    uint64_t buffer_start;
    size_t buffer_length;
    uint8_t buffer[16384];
} tr_cursor;

bool tr_cursor_fill(tr_cursor *cursor, tr_error *error);
bool tr_cursor_read(tr_cursor *cursor, void *bytes, size_t length, tr_error *error);

static inline bool tr_cursor_at_end(const tr_cursor *cursor)
{
    return cursor->position >= cursor->input->length;
}

static inline bool tr_cursor_byte(tr_cursor *cursor, uint8_t *byte, tr_error *error)
{
    if (cursor->position - cursor->buffer_start >= cursor->buffer_length &&
        !tr_cursor_fill(cursor, error))
        return false;
    *byte = cursor->buffer[cursor->position++ - cursor->buffer_start];
    return true;
}

/* An unsigned integer of up to 8 bytes. */
static inline uint64_t tr_get_uint(const uint8_t *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static inline uint32_t tr_get_le(const uint8_t *bytes, size_t size)
{
    return (uint32_t)tr_get_uint(bytes, size, false);
}

static inline uint32_t tr_get_be(const uint8_t *bytes, size_t size)
{
    return (uint32_t)tr_get_uint(bytes, size, true);
}
