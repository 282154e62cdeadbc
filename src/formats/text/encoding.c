#include "formats/text/encoding.h"

#include "base/memory.h"

#include <iconv.h>
#include <stdlib.h>

#define DOS_END_OF_FILE 0x1a
#define UTF8_MARK "\xef\xbb\xbf"
#define RAW_ADVICE "for a dump without a header, give --raw WxH:TYPE"

static bool has_utf16_mark(const void *bytes, size_t length)
{
    return length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

bool tr_looks_like_text(const tr_head *head)
{
    if (has_utf16_mark(head->bytes, head->length))
        return true;
    for (size_t at = 0; at < head->length; at++) {
        const uint8_t byte = head->bytes[at];
        if (byte < ' ' && (byte < '\t' || byte > '\r') && byte != DOS_END_OF_FILE)
            return false;
    }
    return head->length > 0;
}

/* Replaces `*text` and its length. Two bytes of UTF-16 become at most three of UTF-8. */
static bool convert_utf16(char **text, size_t *length, tr_error *error)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return tr_fail(error, TR_ERROR_INPUT, "iconv cannot read UTF-16; save the file as UTF-8");
    size_t room = *length / 2 * 3;
    char *converted = tr_alloc(room + 1, 1, error);
    char *from = *text;
    char *to = converted;
    const bool ok =
        converted && (iconv(converter, &from, length, &to, &room) != (size_t)-1 ||
                      tr_fail(error, TR_ERROR_UNKNOWN_FORMAT,
                              "the file starts as UTF-16 text, but is cut off or damaged at byte "
                              "%td; " RAW_ADVICE,
                              from - *text));
    iconv_close(converter);
    free(*text);
    *text = converted;
    *length = ok ? (size_t)(to - converted) : 0;
    return ok;
}

static bool unify_line_breaks(char *text, size_t length, tr_error *error)
{
    if (strlen(text) < length)
        return tr_fail(error, TR_ERROR_UNKNOWN_FORMAT,
                       "the file starts as text, but byte %zu is zero; " RAW_ADVICE, strlen(text));
    const char *from = text + (strncmp(text, UTF8_MARK, 3) == 0 ? 3 : 0);
    for (; *from; from++) {
        if (from[0] == '\r' && from[1] == '\n')
            continue;
        const bool ends_line = *from == '\r' || (*from == DOS_END_OF_FILE && !from[1]);
        *text++ = (char)(ends_line ? '\n' : *from);
    }
    *text = '\0';
    return true;
}

char *tr_read_text(const tr_input *input, tr_error *error)
{
    size_t length = input->length;
    char *text = tr_alloc(length + 1, 1, error);
    if (text && tr_input_read(input, 0, text, length, error) &&
        (!has_utf16_mark(text, length) || convert_utf16(&text, &length, error)) &&
        unify_line_breaks(text, length, error))
        return text;
    free(text);
    return NULL;
}

static bool check_table_is_text(const tr_input *input, tr_error *error)
{
    tr_head head = {0};
    head.length = (size_t)TR_MIN(input->length, sizeof head.bytes);
    return tr_input_read(input, 0, head.bytes, head.length, error) &&
           (tr_looks_like_text(&head) || tr_fail(error, TR_ERROR_INPUT, "not a CSV table"));
}

char *tr_read_table_text(const char *path, tr_error *error)
{
    tr_input input;
    char *text = tr_input_open(&input, path, NULL, error) && check_table_is_text(&input, error)
                     ? tr_read_text(&input, error)
                     : NULL;
    tr_input_close(&input);
    return text;
}
