/* Radiance RGBE and XYZE, with the values that Radiance itself decodes. stb_image misreads the
 * older run-length form and knows one orientation of eight. */
#include "base/memory.h"
#include "base/number.h"
#include "formats/sniff.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LINE_SIZE 1024
#define LUMENS_A_WATT 179 /* of Radiance's white light */
#define EXPONENT_BIAS 136 /* 128, and the mantissa's 8 bits */
#define SHORTEST_PLANAR_ROW 8
#define LONGEST_PLANAR_ROW 0x7fff

typedef struct {
    uint64_t offset;
    bool is_xyz;
    double exposure;             /* the product of the header's EXPOSURE lines */
    double colour_correction[3]; /* and of its COLORCORR lines */
} hdr_state;

static bool sniff_hdr(const tr_head *head)
{
    return tr_head_has(head, 0, "#?") && isupper(head->bytes[2]);
}

/* Keeps as much of the line as fits. */
static bool read_line(tr_cursor *cursor, char line[LINE_SIZE], tr_error *error)
{
    size_t length = 0;
    for (uint8_t byte; tr_cursor_byte(cursor, &byte, error);) {
        if (byte == '\n') {
            line[length] = '\0';
            return true;
        }
        if (byte != '\r' && length + 1 < LINE_SIZE)
            line[length++] = (char)byte;
    }
    return false;
}

/* As "-Y 480 +X 640": the slow axis, then the fast one, with y upwards. */
static bool parse_resolution(const char *line, tr_frame *frame, tr_error *error)
{
    static const char *const axes[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                       "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    char order[5];
    char sides[2][16];
    int64_t height;
    int64_t width;
    if (sscanf(line, "%2s %15s %2s %15s", order, sides[0], order + 2, sides[1]) == 4 &&
        tr_parse_integer(sides[0], 0, INT64_MAX, &height) &&
        tr_parse_integer(sides[1], 0, INT64_MAX, &width))
        for (uint32_t i = 0; i < TR_COUNT(axes); i++)
            if (strcmp(order, axes[i]) == 0) {
                frame->orientation = tr_orientation_from_number(i + 1);
                return tr_frame_set_size(frame, (uint64_t)width, (uint64_t)height, 3, error);
            }
    return tr_fail_damaged(error, "HDR", "its header gives no size");
}

/* Multiplies each of `count` products by its number on a line such as "COLORCORR=1 0.9 1.2". */
static bool take_factors(const char *line, const char *key, double *products, size_t count,
                         tr_error *error)
{
    const size_t length = strlen(key);
    if (strncmp(line, key, length) != 0 || line[length] != '=')
        return true;
    const char *next = line + length + 1;
    for (size_t i = 0; i < count; i++) {
        char *end;
        products[i] *= tr_strtod(next, &end);
        if (!(products[i] > 0 && isfinite(products[i])) || (*end && !isspace((uint8_t)*end)))
            return tr_fail_damaged(error, "HDR", "its %s is not a positive number", key);
        next = end;
    }
    return true;
}

static const tr_primaries usual_primaries = {
    {0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}, {1.0 / 3, 1.0 / 3}};

static void take_usual_primaries(tr_image_info *info)
{
    static const double weights[] = {0.265074126, 0.670114631, 0.064811243};
    info->primaries = usual_primaries;
    memcpy(info->luminance_weights, weights, sizeof weights);
}

static bool take_primaries(const char *text, tr_image_info *info, tr_error *error)
{
    tr_primaries *own = &info->primaries;
    tr_chromaticity *const given[] = {&own->red, &own->green, &own->blue, &own->white};
    const tr_chromaticity usual[] = {usual_primaries.red, usual_primaries.green,
                                     usual_primaries.blue, usual_primaries.white};
    bool complete = true, are_usual = true;
    for (size_t i = 0; i < TR_COUNT(given); i++) {
        char *middle, *end;
        given[i]->x = tr_strtod(text, &middle);
        given[i]->y = tr_strtod(middle, &end);
        complete = complete && end > middle;
        text = end;
        /* Radiance writes them to four places. */
        are_usual = are_usual && hypot(given[i]->x - usual[i].x, given[i]->y - usual[i].y) < 1e-3;
    }
    memset(info->luminance_weights, 0, sizeof info->luminance_weights);
    if (are_usual)
        take_usual_primaries(info);
    double weights[3];
    return (complete && tr_primaries_luminance(own, weights)) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its PRIMARIES do not span a colour space; --as-stored ignores them");
}

/* When there is no more room, the earliest options go, since later ones override them. */
static void add_view(const char *options, tr_image_info *info)
{
    char all[sizeof info->view + LINE_SIZE];
    const int length = snprintf(all, sizeof all, "%s %s", info->view, options);
    const char *kept = all + TR_MAX(length + 1 - (int)sizeof info->view, 0);
    kept = strstr(kept, "-v");
    snprintf(info->view, sizeof info->view, "%.1023s", kept ? kept : "");
}

/* An indented line is the history of a picture that this one was made from, and does not count. */
static bool take_header_line(tr_reader *reader, const char *line, tr_error *error)
{
    hdr_state *hdr = reader->state;
    if (strncmp(line, "FORMAT=", 7) == 0) {
        hdr->is_xyz = strstr(line, "32-bit_rle_xyze") != NULL;
        return hdr->is_xyz || strstr(line, "32-bit_rle_rgbe") ||
               tr_fail(error, TR_ERROR_INPUT, "this Radiance file holds no RGBE or XYZE picture");
    }
    if (reader->options.as_stored)
        return true;
    if (strncmp(line, "VIEW=", 5) == 0)
        add_view(line + 5, &reader->frame.info);
    if (strncmp(line, "PRIMARIES=", 10) == 0)
        return take_primaries(line + 10, &reader->frame.info, error);
    return take_factors(line, "EXPOSURE", &hdr->exposure, 1, error) &&
           take_factors(line, "COLORCORR", hdr->colour_correction, 3, error);
}

static void describe_values(const hdr_state *hdr, tr_image_info *info)
{
    const double *correction = hdr->colour_correction;
    const bool corrected = correction[0] != 1 || correction[1] != 1 || correction[2] != 1;
    tr_encoding_describe((tr_encoding){.kind = TR_STORED_FLOAT, .bits = 32}, info);
    /* A float would round the quotients, and could overflow. */
    if (hdr->exposure != 1 || corrected)
        info->sample = TR_SAMPLE_F64;
    if (hdr->is_xyz) {
        info->channels = 1;
        tr_image_info_add_note(info, "Y taken from XYZ");
    }
    char number[TR_NUMBER_SIZE];
    if (hdr->exposure != 1)
        tr_image_info_add_note(info, "EXPOSURE of %s divided out",
                               tr_format_double(hdr->exposure, number));
    if (corrected)
        tr_image_info_add_note(info, "COLORCORR divided out");
}

static bool open_hdr(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    hdr_state *hdr = reader->state;
    tr_frame *frame = &reader->frame;
    tr_cursor cursor = {.input = &reader->input};
    char line[LINE_SIZE] = "";
    *hdr = (hdr_state){.exposure = 1, .colour_correction = {1, 1, 1}};
    take_usual_primaries(&frame->info);
    do {
        if (!read_line(&cursor, line, error) || !take_header_line(reader, line, error))
            return false;
    } while (line[0]);
    if (!read_line(&cursor, line, error) || !parse_resolution(line, frame, error))
        return false;
    hdr->offset = cursor.position;
    describe_values(hdr, &frame->info);
    /* RGB is a radiance, while Y is a luminance already. */
    if (!reader->options.as_stored)
        frame->info.white_luminance = hdr->is_xyz ? 1 : LUMENS_A_WATT;
    return tr_input_require(&reader->input, hdr->offset, 4 * (uint64_t)frame->info.height, error) &&
           tr_frame_check_expansion(frame,
                                    (uint64_t)tr_row_bytes(&frame->info) * frame->info.height,
                                    reader->input.length, TR_EXPANSION_UNBOUNDED, error);
}

static bool fail_run(tr_error *error)
{
    return tr_fail_damaged(error, "HDR", "a run of pixels does not fit its row");
}

/* Each of the four bytes in turn, as runs and literal stretches. */
static bool read_planar_row(tr_cursor *cursor, uint32_t width, uint8_t *row, tr_error *error)
{
    for (size_t plane = 0; plane < 4; plane++)
        for (size_t x = 0; x < width;) {
            uint8_t code;
            uint8_t bytes[128];
            if (!tr_cursor_byte(cursor, &code, error))
                return false;
            const bool repeats = code > 128;
            const size_t count = repeats ? code - 128U : code;
            if (count == 0 || count > width - x)
                return fail_run(error);
            if (!tr_cursor_read(cursor, bytes, repeats ? 1 : count, error))
                return false;
            tr_copy_strided(row + 4 * x + plane, 4, bytes, repeats ? 0 : 1, count, 1);
            x += count;
        }
    return true;
}

/* Whole pixels. (1, 1, 1, n) repeats the last one, and each further such mark counts 256-fold. */
static bool read_interleaved_row(tr_cursor *cursor, uint32_t width, uint8_t *row, tr_error *error)
{
    uint32_t shift = 0;
    for (size_t x = 0; x < width;) {
        uint8_t *pixel = row + 4 * x;
        if (!tr_cursor_read(cursor, pixel, 4, error))
            return false;
        if (memcmp(pixel, "\1\1\1", 3) != 0) {
            shift = 0;
            x++;
            continue;
        }
        const uint64_t count = (uint64_t)pixel[3] << shift;
        if (x == 0 || shift > 24 || count > width - x)
            return fail_run(error);
        tr_copy_strided(pixel, 4, pixel - 4, 0, count, 4);
        shift += 8;
        x += count;
    }
    return true;
}

static bool read_row(tr_cursor *cursor, uint32_t width, uint8_t *row, tr_error *error)
{
    if (!tr_cursor_read(cursor, row, 4, error))
        return false;
    if (width >= SHORTEST_PLANAR_ROW && width <= LONGEST_PLANAR_ROW && row[0] == 2 && row[1] == 2 &&
        row[2] < 128)
        return tr_get_be(row + 2, 2) == width ? read_planar_row(cursor, width, row, error)
                                              : fail_run(error);
    cursor->position -= 4;
    return read_interleaved_row(cursor, width, row, error);
}

static bool read_hdr(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const hdr_state *hdr = reader->state;
    const tr_image_info *info = &reader->frame.info;
    tr_cursor cursor = {.input = &reader->input, .position = hdr->offset};
    double steps[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        steps[exponent] = ldexp(1, exponent - EXPONENT_BIAS) / hdr->exposure;
    const size_t first = hdr->is_xyz ? 1 : 0;
    uint8_t *row = tr_alloc(info->width, 4, error);
    size_t written = 0;
    bool ok = row != NULL;
    for (uint32_t y = 0; ok && y < rows->count; y++) {
        ok = tr_progress_step(rows->progress, y, rows->count, error) &&
             read_row(&cursor, info->width, row, error);
        /* Writers round a mantissa down, so it stands for the middle of its step. */
        for (size_t x = 0; ok && x < info->width; x++)
            for (size_t channel = first; channel < first + info->channels; channel++)
                tr_sample_set(info->sample, rows->pixels, written++,
                              (row[4 * x + channel] + 0.5) * steps[row[4 * x + 3]] /
                                  hdr->colour_correction[channel]);
    }
    free(row);
    return ok;
}

static bool header_hdr(tr_reader *reader, tr_table *header, tr_error *error)
{
    const hdr_state *hdr = reader->state;
    char *text = tr_input_read_text(&reader->input, 0, hdr->offset, error);
    if (!text)
        return false;
    /* The first line only names the format, and the last gives the size. */
    text[strnlen(text, hdr->offset - 1)] = '\0';
    char *last = strrchr(text, '\n');
    if (last)
        *last = '\0';
    tr_header_add_lines(header, strchrnul(text, '\n'), "=");
    free(text);
    return true;
}

const tr_format tr_format_hdr = {
    .name = "hdr",
    .state_size = sizeof(hdr_state),
    .sniff = sniff_hdr,
    .open = open_hdr,
    .header = header_hdr,
    .read = read_hdr,
};
