#include "formats/text/encoding.h"

#include "base/memory.h"

#include <stdlib.h>

#define DOS_END_OF_FILE 0x1a

typedef struct {
    size_t unit; /* bytes in a code unit */
    bool big_endian;
    size_t mark_bytes;
} text_encoding;

static text_encoding guess_encoding(const uint8_t *bytes, size_t length)
{
    if (length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        return (text_encoding){1, false, 3};
    if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return (text_encoding){2, bytes[0] == 0xfe, 2};
    for (size_t zero = 0; length >= 4 && zero < 2; zero++)
        if (bytes[zero] == 0 && bytes[zero + 2] == 0)
            return (text_encoding){2, zero == 0, 0};
    return (text_encoding){1, false, 0};
}

bool tr_looks_like_text(const tr_head *head)
{
    const text_encoding encoding = guess_encoding(head->bytes, head->length);
    for (size_t at = encoding.mark_bytes; at + encoding.unit <= head->length; at += encoding.unit) {
        const uint64_t code = tr_get_uint(head->bytes + at, encoding.unit, encoding.big_endian);
        if (code < ' ' && (code < '\t' || code > '\r') && code != DOS_END_OF_FILE)
            return false;
    }
    return head->length > 0;
}

/* No number needs a character beyond 16 bits, so each half of a surrogate pair becomes a '?'. */
static char *put_utf8(char *end, uint32_t code)
{
    if (code < 0x80 || (code >= 0xd800 && code < 0xe000)) {
        *end++ = (char)(code < 0x80 ? code : '?');
        return end;
    }
    if (code >= 0x800)
        *end++ = (char)(0xe0 | code >> 12);
    *end++ = (char)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3f) : 0xc0 | code >> 6);
    *end++ = (char)(0x80 | (code & 0x3f));
    return end;
}

/* `text` may be `bytes` for an 8-bit encoding, which never grows. */
static bool convert(const uint8_t *bytes, size_t length, text_encoding encoding, char *text,
                    tr_error *error)
{
    if (length % encoding.unit != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the file is cut off inside a UTF-16 character");
    uint32_t previous = 0;
    for (size_t at = encoding.mark_bytes; at < length; at += encoding.unit) {
        const uint32_t code = (uint32_t)tr_get_uint(bytes + at, encoding.unit, encoding.big_endian);
        if (code == 0)
            return tr_fail(error, TR_ERROR_UNKNOWN_FORMAT,
                           "the file starts as text, but byte %zu is zero; for a dump without a "
                           "header, give --raw WxH:TYPE",
                           at);
        if (code == '\r' || (code == DOS_END_OF_FILE && at + encoding.unit == length))
            *text++ = '\n';
        else if (encoding.unit == 2 && code >= 0x80)
            text = put_utf8(text, code);
        else if (code != '\n' || previous != '\r')
            *text++ = (char)code;
        previous = code;
    }
    *text = '\0';
    return true;
}

char *tr_read_text(const tr_input *input, tr_error *error)
{
    uint8_t *bytes = tr_alloc(input->length + 1, 1, error);
    char *text = NULL;
    bool ok = bytes && tr_input_read(input, 0, bytes, input->length, error);
    if (ok) {
        const text_encoding encoding = guess_encoding(bytes, input->length);
        text = encoding.unit == 1 ? (char *)bytes : tr_alloc(input->length / 2 + 1, 3, error);
        ok = text && convert(bytes, input->length, encoding, text, error);
    }
    if (text != (char *)bytes)
        free(bytes);
    if (ok)
        return text;
    free(text);
    return NULL;
}
