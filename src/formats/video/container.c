#include "formats/video/container.h"

#define EBML_SEGMENT 0x18538067

static bool check_fits(const tr_input *input, uint64_t start, uint64_t length, tr_error *error)
{
    return (start <= input->length && length <= input->length - start) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the video is cut off, or its recording was not finished");
}

static bool read_bytes(tr_cursor *cursor, uint8_t *bytes, size_t length, tr_error *error)
{
    return check_fits(cursor->input, cursor->position, length, error) &&
           tr_cursor_read(cursor, bytes, length, error);
}

static bool is_name(const uint8_t bytes[4])
{
    for (size_t i = 0; i < 4; i++)
        if (bytes[i] < ' ' || bytes[i] > '~')
            return false;
    return true;
}

/* Phones append data of their own after the last box. */
static bool check_boxes(tr_cursor *cursor, tr_error *error)
{
    for (uint8_t head[16]; !tr_cursor_at_end(cursor);) {
        const uint64_t start = cursor->position;
        if (!read_bytes(cursor, head, 8, error))
            return false;
        uint64_t size = tr_get_be(head, 4);
        if (size == 1 && !read_bytes(cursor, head + 8, 8, error))
            return false;
        size = size == 1 ? tr_get_uint(head + 8, 8, true) : size;
        if (size < 8 || !is_name(head + 4))
            return true;
        if (!check_fits(cursor->input, start, size, error))
            return false;
        cursor->position = start + size;
    }
    return true;
}

/* Beyond a gigabyte, more RIFF chunks follow the first. */
static bool check_chunks(tr_cursor *cursor, tr_error *error)
{
    for (uint8_t head[8]; cursor->position + sizeof head <= cursor->input->length;) {
        if (!read_bytes(cursor, head, sizeof head, error))
            return false;
        const uint64_t size = tr_get_le(head + 4, 4);
        if (memcmp(head, "RIFF", 4) != 0)
            return true;
        if (!check_fits(cursor->input, cursor->position, size > 0 ? size : UINT64_MAX, error))
            return false;
        cursor->position += size + size % 2;
    }
    return true;
}

/* The leading zeros of an EBML number say how many bytes follow its first. `marker` is the bit
 * after them, which is part of an ID but not of a size. */
static bool read_number(tr_cursor *cursor, uint64_t *number, uint64_t *marker, tr_error *error)
{
    uint8_t bytes[8];
    if (!read_bytes(cursor, bytes, 1, error))
        return false;
    if (bytes[0] == 0)
        return tr_fail_damaged(error, "video", "a part of it has no name or no size");
    const size_t length = (size_t)__builtin_clz(bytes[0]) - 23;
    if (!read_bytes(cursor, bytes + 1, length - 1, error))
        return false;
    *number = tr_get_uint(bytes, length, true);
    *marker = UINT64_C(1) << 7 * length;
    return true;
}

/* A live recording leaves the size of its segment unknown, and then the parts inside must be whole.
 */
static bool check_elements(tr_cursor *cursor, tr_error *error)
{
    while (!tr_cursor_at_end(cursor)) {
        uint64_t id, size, marker;
        if (!read_number(cursor, &id, &marker, error) ||
            !read_number(cursor, &size, &marker, error))
            return false;
        size -= marker;
        if (size == marker - 1)
            continue;
        if (!check_fits(cursor->input, cursor->position, size, error))
            return false;
        if (id == EBML_SEGMENT)
            return true;
        cursor->position += size;
    }
    return true;
}

const char *tr_video_check_container(const tr_input *input, tr_error *error)
{
    tr_cursor cursor = {.input = input};
    uint8_t start[4];
    if (!read_bytes(&cursor, start, sizeof start, error))
        return NULL;
    cursor.position = 0;
    if (memcmp(start, "RIFF", 4) == 0)
        return check_chunks(&cursor, error) ? "avi" : NULL;
    if (memcmp(start, "\x1a\x45\xdf\xa3", 4) == 0)
        return check_elements(&cursor, error) ? "matroska" : NULL;
    return check_boxes(&cursor, error) ? "mov" : NULL;
}
