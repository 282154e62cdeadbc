/* PBM, PGM and PPM, as text or binary, and PFM. Binary images that follow each other are frames. */
#include "base/memory.h"
#include "base/number.h"
#include "formats/common/raster.h"
#include "formats/sniff.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define WORD_SIZE 64

typedef struct {
    tr_raster raster;
    uint8_t kind; /* the character after the P */
    uint32_t maxval;
    uint64_t start;   /* of the selected frame's header */
    uint64_t *starts; /* of each frame's header */
} pnm_state;

typedef struct {
    tr_cursor cursor;
    uint8_t last; /* the character that ended the last word; 0 at the end of the file */
    bool saw_crlf;
} scanner;

static bool has_magic(const tr_head *head, const char *kinds)
{
    const uint8_t *bytes = head->bytes;
    if (bytes[0] != 'P' || !bytes[1] || !strchr(kinds, bytes[1]) ||
        !(isspace(bytes[2]) || bytes[2] == '#'))
        return false;
    size_t at = 2;
    while (at + 1 < sizeof head->bytes && isspace(bytes[at]))
        at++;
    return at >= head->length || isdigit(bytes[at]) || bytes[at] == '#';
}

static bool sniff_pnm(const tr_head *head)
{
    return has_magic(head, "123456");
}

static bool sniff_pfm(const tr_head *head)
{
    return has_magic(head, "Ff");
}

static bool is_text(const pnm_state *pnm)
{
    return pnm->kind <= '3';
}

static bool is_bitmap(const pnm_state *pnm)
{
    return pnm->kind == '1' || pnm->kind == '4';
}

static bool is_float(const pnm_state *pnm)
{
    return pnm->kind == 'F' || pnm->kind == 'f';
}

/* A comment reads as the line break that ends it. */
static bool advance(scanner *scan, tr_error *error)
{
    const uint8_t previous = scan->last;
    if (!tr_cursor_byte(&scan->cursor, &scan->last, error))
        return false;
    scan->saw_crlf |= previous == '\r' && scan->last == '\n';
    if (scan->last == '#')
        while (scan->last != '\n' && scan->last != '\r')
            if (!tr_cursor_byte(&scan->cursor, &scan->last, error))
                return false;
    return true;
}

static bool skip_spaces(scanner *scan, tr_error *error)
{
    while (advance(scan, error))
        if (!isspace(scan->last))
            return true;
    return false;
}

/* Reads a word and the one space after it. */
static bool read_word(scanner *scan, char word[WORD_SIZE], tr_error *error)
{
    if (!skip_spaces(scan, error))
        return false;
    size_t length = 0;
    while (!isspace(scan->last)) {
        if (length + 1 == WORD_SIZE || scan->last < '!' || scan->last > '~')
            return tr_fail_damaged(error, "PNM", "byte %" PRIu64 " is no part of a number",
                                   scan->cursor.position - 1);
        word[length++] = (char)scan->last;
        if (tr_cursor_at_end(&scan->cursor)) {
            scan->last = 0;
            break;
        }
        if (!advance(scan, error))
            return false;
    }
    word[length] = '\0';
    return true;
}

static bool read_integer(scanner *scan, const char *what, int64_t low, int64_t high, int64_t *value,
                         tr_error *error)
{
    char word[WORD_SIZE];
    return read_word(scan, word, error) &&
           (tr_parse_integer(word, low, high, value) ||
            tr_fail_damaged(error, "PNM",
                            "%s is '%s', not a whole number from %" PRId64 " to %" PRId64, what,
                            word, low, high));
}

/* The last number of the header: the maxval, or a PFM's scale, whose sign is the byte order. */
static bool read_encoding(pnm_state *pnm, scanner *scan, tr_error *error)
{
    if (is_float(pnm)) {
        char word[WORD_SIZE];
        double scale;
        if (!read_word(scan, word, error))
            return false;
        if (!tr_parse_double(word, &scale) || scale == 0)
            return tr_fail_damaged(error, "PFM", "its scale is '%s', which gives no byte order",
                                   word);
        pnm->raster.encoding = (tr_encoding){TR_STORED_FLOAT, 32, scale > 0};
        return true;
    }
    int64_t maxval = 1;
    if (!is_bitmap(pnm) && !read_integer(scan, "the maxval", 1, UINT16_MAX, &maxval, error))
        return false;
    pnm->maxval = (uint32_t)maxval;
    pnm->raster.encoding = (tr_encoding){TR_STORED_UNSIGNED,
                                         is_bitmap(pnm)       ? 1
                                         : maxval > UINT8_MAX ? 16
                                                              : 8,
                                         true};
    return true;
}

/* One space ends the header, but Windows programs write two for a line break. */
static bool find_pixels(pnm_state *pnm, scanner *scan, tr_error *error)
{
    const tr_input *input = scan->cursor.input;
    tr_raster *raster = &pnm->raster;
    raster->offset = scan->cursor.position;
    if (is_text(pnm))
        return tr_input_require(input, raster->offset, raster->row_samples * raster->height, error);
    uint8_t next;
    if (!tr_cursor_byte(&scan->cursor, &next, error))
        return false;
    if (scan->last == '\r' && next == '\n' &&
        (scan->saw_crlf || input->length - raster->offset == tr_raster_bytes(raster) + 1))
        raster->offset++;
    return tr_input_require(input, raster->offset, tr_raster_bytes(raster), error);
}

static bool select_pnm(tr_reader *reader, uint32_t index, tr_error *error)
{
    pnm_state *pnm = reader->state;
    tr_frame *frame = &reader->frame;
    scanner scan = {.cursor = {.input = &reader->input, .position = pnm->starts[index] + 1}};
    pnm->start = pnm->starts[index];
    int64_t width;
    int64_t height;
    if (!tr_cursor_byte(&scan.cursor, &pnm->kind, error) ||
        !read_integer(&scan, "the width", 0, UINT32_MAX, &width, error) ||
        !read_integer(&scan, "the height", 0, UINT32_MAX, &height, error) ||
        !read_encoding(pnm, &scan, error) ||
        !tr_frame_set_size(frame, (uint64_t)width, (uint64_t)height,
                           strchr("36F", pnm->kind) ? 3 : 1, error))
        return false;
    tr_raster_describe(&pnm->raster, frame);
    frame->band_rows = is_text(pnm) ? 0 : 1;
    if (!is_float(pnm)) {
        frame->info.full_scale = pnm->maxval;
        frame->info.bits = 32 - (uint32_t)__builtin_clz(pnm->maxval);
    }
    if (is_bitmap(pnm) && !reader->options.as_stored)
        tr_image_info_add_note(&frame->info, "inverted");
    return find_pixels(pnm, &scan, error);
}

/* Whether another image of the same kind starts at `*start`, or after some spaces. */
static bool find_next_frame(const tr_reader *reader, uint64_t *start, bool *found, tr_error *error)
{
    const pnm_state *pnm = reader->state;
    uint8_t bytes[8] = {0};
    const size_t length = TR_MIN(sizeof bytes - 1, reader->input.length - *start);
    if (!tr_input_read(&reader->input, *start, bytes, length, error))
        return false;
    const size_t at = strspn((const char *)bytes, " \t\r\n");
    *start += at;
    *found = bytes[at] == 'P' && (at + 1 == length || bytes[at + 1] == pnm->kind ||
                                  (!is_float(pnm) && bytes[at + 1] >= '4' && bytes[at + 1] <= '6'));
    return true;
}

static bool open_pnm(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    pnm_state *pnm = reader->state;
    uint64_t start = 0;
    reader->frame_count = 0;
    for (bool more = true; more;) {
        if (!tr_grow(&pnm->starts, reader->frame_count, sizeof *pnm->starts, error))
            return false;
        pnm->starts[reader->frame_count] = start;
        if (!tr_progress_step(progress, start, reader->input.length, error) ||
            !select_pnm(reader, reader->frame_count++, error))
            return false;
        start = pnm->raster.offset + tr_raster_bytes(&pnm->raster);
        more = !is_text(pnm);
        if (more && !find_next_frame(reader, &start, &more, error))
            return false;
    }
    return true;
}

static bool read_text_sample(const pnm_state *pnm, scanner *scan, int64_t *value, tr_error *error)
{
    if (is_bitmap(pnm)) {
        if (!skip_spaces(scan, error))
            return false;
        *value = scan->last - '0';
        return *value == 0 || *value == 1 ||
               tr_fail_damaged(error, "PBM", "a pixel is neither 0 nor 1");
    }
    if (!read_integer(scan, "a sample", 0, pnm->maxval, value, error))
        return false;
    if (scan->last == 0 && *value > 0 && *value * 10 <= pnm->maxval)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the file may be cut off inside its last number, %" PRId64
                       "; if it is whole, end it with a line break",
                       *value);
    return true;
}

static bool read_text(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const pnm_state *pnm = reader->state;
    scanner scan = {.cursor = {.input = &reader->input, .position = pnm->raster.offset}};
    for (size_t y = 0; y < rows->count; y++) {
        if (!tr_progress_step(rows->progress, y, rows->count, error))
            return false;
        for (size_t i = 0; i < pnm->raster.row_samples; i++) {
            int64_t value;
            if (!read_text_sample(pnm, &scan, &value, error))
                return false;
            tr_sample_set(reader->frame.info.sample, rows->pixels, y * pnm->raster.row_samples + i,
                          (double)value);
        }
    }
    return true;
}

static uint32_t largest_sample(tr_sample sample, const uint8_t *pixels, size_t count)
{
    uint16_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint16_t value = sample == TR_SAMPLE_U8 ? pixels[i] : ((const uint16_t *)pixels)[i];
        largest = TR_MAX(largest, value);
    }
    return largest;
}

static bool read_pnm(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const pnm_state *pnm = reader->state;
    const size_t count = pnm->raster.row_samples * rows->count;
    if (!(is_text(pnm) ? read_text(reader, rows, error)
                       : tr_raster_read(&pnm->raster, &reader->input, rows, error)))
        return false;
    if (is_bitmap(pnm) && !reader->options.as_stored)
        for (size_t i = 0; i < count; i++)
            rows->pixels[i] ^= 1;
    if (pnm->maxval == UINT8_MAX || pnm->maxval == UINT16_MAX)
        return true;
    const uint32_t largest = largest_sample(reader->frame.info.sample, rows->pixels, count);
    return largest <= pnm->maxval ||
           tr_fail_damaged(error, "PNM", "a sample is %" PRIu32 ", above the maxval of %" PRIu32,
                           largest, pnm->maxval);
}

/* A PFM's rows always run from the bottom. */
static bool read_pfm(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const pnm_state *pnm = reader->state;
    tr_rows stored = *rows;
    stored.first = pnm->raster.height - rows->first - rows->count;
    if (!tr_raster_read(&pnm->raster, &reader->input, &stored, error))
        return false;
    tr_orient_rows(TR_ORIENTATION_FLIPPED, &reader->frame.info, rows->pixels, rows->count);
    return true;
}

static void close_pnm(tr_reader *reader)
{
    free(((pnm_state *)reader->state)->starts);
}

static bool header_pnm(tr_reader *reader, tr_table *header, tr_error *error)
{
    const pnm_state *pnm = reader->state;
    char *text =
        tr_input_read_text(&reader->input, pnm->start, pnm->raster.offset - pnm->start, error);
    if (!text)
        return false;
    for (const char *comment = text; (comment = strchr(comment, '#'));) {
        const size_t length = strcspn(++comment, "\r\n");
        tr_header_add_bytes(header, "Comment", 7, comment, length);
        comment += length;
    }
    free(text);
    return true;
}

const tr_format tr_format_pnm = {
    .name = "pnm",
    .state_size = sizeof(pnm_state),
    .sniff = sniff_pnm,
    .open = open_pnm,
    .select = select_pnm,
    .header = header_pnm,
    .read = read_pnm,
    .close = close_pnm,
};

const tr_format tr_format_pfm = {
    .name = "pfm",
    .state_size = sizeof(pnm_state),
    .sniff = sniff_pfm,
    .open = open_pnm,
    .select = select_pnm,
    .header = header_pnm,
    .read = read_pfm,
    .close = close_pnm,
};
