#include "formats/regions/roi_write.h"

#include "base/memory.h"
#include "formats/regions/border.h"
#include "formats/regions/roi.h"
#include "formats/regions/roi_layout.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VERSION 228

static void put(uint8_t *bytes, size_t length, size_t value)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)(value >> 8 * (length - 1 - i));
}

static void append_number(tr_text *out, size_t length, size_t value)
{
    uint8_t bytes[4];
    put(bytes, length, value);
    tr_text_append_bytes(out, (const char *)bytes, length);
}

static void append_float(tr_text *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    append_number(out, sizeof bits, bits);
}

static bool is_oval(const tr_region *region, bool *oval, tr_error *error)
{
    tr_region filled = {0};
    const bool done =
        tr_roi_fill(&(tr_roi){.box = region->box, .is_oval = true}, region->box, &filled, error);
    *oval = filled.runs && filled.run_count == region->run_count &&
            memcmp(filled.runs, region->runs, filled.run_count * sizeof *filled.runs) == 0;
    tr_region_clear(&filled);
    return done;
}

static bool is_short_loop(const tr_roi_path *path)
{
    for (size_t i = 0; i + 1 < path->count; i++)
        if (isnan(path->points[2 * i]))
            return false;
    return path->count <= INT16_MAX;
}

static void append_points(const tr_roi_path *loop, tr_rect box, tr_text *body)
{
    for (size_t axis = 0; axis < 2; axis++)
        for (size_t i = 0; i + 1 < loop->count; i++)
            append_number(body, 2, (size_t)(loop->points[2 * i + axis] - (axis ? box.y : box.x)));
}

static void append_steps(const tr_roi_path *path, tr_text *body)
{
    for (size_t i = 0; i < path->count; i++) {
        const double *point = path->points + 2 * i;
        if (isnan(*point)) {
            append_float(body, TR_STEP_CLOSE);
            continue;
        }
        append_float(body, i == 0 || isnan(point[-2]) ? TR_STEP_MOVE : TR_STEP_LINE);
        append_float(body, (float)point[0]);
        append_float(body, (float)point[1]);
    }
}

/* Only a composite has its points as floats, and so can reach beyond 16 bits. */
static bool encode_shape(const tr_region *region, uint8_t *header, tr_text *body, tr_error *error)
{
    const tr_rect box = region->box;
    const uint32_t right = (uint32_t)box.x + box.width, bottom = (uint32_t)box.y + box.height;
    put(header + AT_TOP, 2, (size_t)box.y);
    put(header + AT_LEFT, 2, (size_t)box.x);
    put(header + AT_BOTTOM, 2, bottom);
    put(header + AT_RIGHT, 2, right);
    const bool is_near = right <= INT16_MAX && bottom <= INT16_MAX;
    bool oval = false;
    if (is_near && region->runs && !is_oval(region, &oval, error))
        return false;
    header[AT_TYPE] = oval ? OVAL : RECT;
    if (oval || (is_near && !region->runs))
        return true;
    tr_roi_path path = {0};
    const bool done = tr_trace_border(region, &path, error);
    if (done && is_near && is_short_loop(&path)) {
        header[AT_TYPE] = TRACED;
        put(header + AT_POINT_COUNT, 2, path.count - 1);
        append_points(&path, box, body);
    } else if (done) {
        append_steps(&path, body);
        put(header + AT_STEP_COUNT, 4, body->length / sizeof(float));
    }
    free(path.points);
    return done && tr_text_ok(body, error);
}

/* Appends the second header, which is `start` bytes into the file, and the name in UTF-16. */
static bool append_name(const char *name, size_t start, tr_text *out, tr_error *error)
{
    size_t left = strlen(name), room = 2 * left;
    uint8_t *bytes = tr_alloc(HEADER_BYTES + room, 1, error);
    if (!bytes)
        return false;
    char *from = (char *)name, *to = (char *)bytes + HEADER_BYTES;
    iconv_t converter = iconv_open("UTF-16BE", "UTF-8");
    bool done = (intptr_t)converter != -1 || tr_fail_errno(error, "cannot convert a name");
    if (done) {
        done = iconv(converter, &from, &left, &to, &room) != (size_t)-1 ||
               tr_fail(error, TR_ERROR_INPUT, "the name '%s' is not valid UTF-8", name);
        iconv_close(converter);
    }
    const size_t length = (size_t)(to - (char *)bytes);
    put(bytes + SECOND_AT_NAME, 4, start + HEADER_BYTES);
    put(bytes + SECOND_AT_NAME_LENGTH, 4, (length - HEADER_BYTES) / 2);
    tr_text_append_bytes(out, (const char *)bytes, length);
    free(bytes);
    return done;
}

bool tr_roi_encode(const tr_region *region, const char *name, tr_text *out, tr_error *error)
{
    uint8_t header[HEADER_BYTES] = TR_ROI_SIGNATURE;
    tr_text body = {0};
    const bool shaped = encode_shape(region, header, &body, error);
    const size_t second = HEADER_BYTES + body.length;
    put(header + AT_VERSION, 2, VERSION);
    put(header + AT_SECOND_HEADER, 4, second);
    tr_text_append_bytes(out, (const char *)header, sizeof header);
    if (body.length > 0)
        tr_text_append_bytes(out, body.data, body.length);
    tr_text_clear(&body);
    return shaped && append_name(name, second, out, error) && tr_text_ok(out, error);
}
