#include "formats/tiff/raw_photo.h"

#include <string.h>
#include <tiff.h>

#define ENTRY_BYTES 12
#define MOST_ENTRIES 512
#define MOST_CHILDREN 16

#define PHOTOMETRIC_LINEAR_RAW 34892
#define TAG_OPCODE_LIST_1 51008
#define TAG_OPCODE_LIST_2 51009
#define TAG_OPCODE_LIST_3 51022

typedef struct {
    const tr_input *input;
    bool big_endian;
    uint64_t entries_offset;
    size_t count;
    uint8_t entries[MOST_ENTRIES][ENTRY_BYTES];
} directory;

/* Where a tag's values lie. A tag that is absent has none. */
typedef struct {
    uint64_t offset, count, size;
} field;

static uint32_t uint_at(const directory *in, const uint8_t *bytes, size_t size)
{
    return (uint32_t)tr_get_uint(bytes, size, in->big_endian);
}

static field field_at(const directory *in, size_t index)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
    const uint8_t *entry = in->entries[index];
    const uint32_t type = uint_at(in, entry + 2, 2);
    field found = {.count = uint_at(in, entry + 4, 4),
                   .size = type < sizeof sizes ? sizes[type] : 0};
    found.offset = found.count * found.size > 4 ? uint_at(in, entry + 8, 4)
                                                : in->entries_offset + index * ENTRY_BYTES + 8;
    return found;
}

static field find(const directory *in, uint32_t tag)
{
    for (size_t i = 0; i < in->count; i++)
        if (uint_at(in, in->entries[i], 2) == tag)
            return field_at(in, i);
    return (field){0};
}

/* The value of a tag that holds one small integer, or else 0. */
static uint32_t number(const directory *in, uint32_t tag)
{
    const field found = find(in, tag);
    if (found.count != 1 || found.size > 4)
        return 0;
    return uint_at(in, (const uint8_t *)in->entries + (found.offset - in->entries_offset),
                   found.size);
}

/* 0 if the tag has no such value. */
static bool read_value(const directory *in, field from, uint64_t index, uint32_t *value,
                       tr_error *error)
{
    uint8_t bytes[8] = {0};
    if (index < from.count &&
        !tr_input_read(in->input, from.offset + index * from.size, bytes, from.size, error))
        return false;
    *value = uint_at(in, bytes, from.size);
    return true;
}

/* `pointers` lists the offsets of directories, of which this reads one. */
static bool read_directory(directory *into, field pointers, uint64_t index, tr_error *error)
{
    uint32_t offset, count;
    if (!read_value(into, pointers, index, &offset, error) ||
        !read_value(into, (field){offset, 1, 2}, 0, &count, error))
        return false;
    into->entries_offset = (uint64_t)offset + 2;
    into->count = TR_MIN(count, MOST_ENTRIES);
    return tr_input_read(into->input, into->entries_offset, into->entries,
                         into->count * ENTRY_BYTES, error);
}

/* A BigTIFF, which no camera writes, gives an empty directory. */
static bool read_first(const tr_input *input, directory *first, tr_error *error)
{
    uint8_t magic[4];
    if (!tr_input_read(input, 0, magic, sizeof magic, error))
        return false;
    *first = (directory){.input = input, .big_endian = magic[0] == 'M'};
    return uint_at(first, magic + 2, 2) != TIFF_VERSION_CLASSIC ||
           read_directory(first, (field){4, 1, 4}, 0, error);
}

static bool holds_sensor_samples(const directory *in)
{
    const uint32_t photometric = number(in, TIFFTAG_PHOTOMETRIC);
    return photometric == PHOTOMETRIC_CFA || photometric == PHOTOMETRIC_LINEAR_RAW;
}

static bool is_reduced(const directory *in)
{
    return number(in, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE;
}

static bool find_raw_photo(const tr_input *input, bool *found, tr_error *error)
{
    directory each;
    if (!read_first(input, &each, error))
        return false;
    const field make = find(&each, TIFFTAG_MAKE), children = find(&each, TIFFTAG_SUBIFD);
    *found = find(&each, TIFFTAG_DNGVERSION).count > 0 ||
             (make.count > 0 && children.count > 0 && is_reduced(&each));
    if (*found || make.count == 0)
        return true;
    /* Pentax's mosaic comes first. Anyone else's is an ordinary TIFF, as from a lab's camera. */
    if (holds_sensor_samples(&each)) {
        char name[8] = "";
        if (!tr_input_read(input, make.offset, name, TR_MIN(make.count, sizeof name - 1), error))
            return false;
        *found =
            !strncmp(name, "PENTAX", 6) || !strncmp(name, "RICOH", 5) || !strcmp(name, "SAMSUNG");
        return true;
    }
    /* Samsung's thumbnail has no image tags at all. */
    *found = children.count > 0 && find(&each, TIFFTAG_IMAGEWIDTH).count == 0;
    for (uint64_t i = 0; !*found && i < TR_MIN(children.count, MOST_CHILDREN); i++) {
        if (!read_directory(&each, children, i, error))
            return false;
        *found = holds_sensor_samples(&each);
    }
    return true;
}

bool tr_tiff_is_raw_photo(const tr_input *input, bool *is_raw_photo, tr_error *error)
{
    *is_raw_photo = false;
    return find_raw_photo(input, is_raw_photo, error) || error->kind == TR_ERROR_INPUT;
}

static bool require_tags(const directory *in, tr_error *error)
{
    for (size_t i = 0; i < in->count; i++) {
        const field each = field_at(in, i);
        if (!tr_input_require(in->input, each.offset, each.count * each.size, error))
            return false;
    }
    return true;
}

static bool add_image(const directory *in, tr_dng_layout *layout, tr_error *error)
{
    const bool tiled = find(in, TIFFTAG_TILEOFFSETS).count > 0;
    const field starts = find(in, tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
    const field lengths = find(in, tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
    bool is_one_run = !tiled || (starts.count == 1 &&
                                 number(in, TIFFTAG_TILEWIDTH) == number(in, TIFFTAG_IMAGEWIDTH));
    uint32_t start = 0, length = 0, last_start = 0;
    /* Values of no size would let the count be anything. */
    for (uint64_t i = 0; starts.size > 0 && i < starts.count; i++) {
        const uint64_t end = (uint64_t)start + length;
        if (!read_value(in, starts, i, &start, error) ||
            !read_value(in, lengths, i, &length, error) ||
            !tr_input_require(in->input, start, length, error))
            return false;
        is_one_run &= i == 0 || start == end;
        last_start = TR_MAX(last_start, start);
    }
    layout->is_scattered |= (!is_one_run && number(in, TIFFTAG_COMPRESSION) <= COMPRESSION_NONE) ||
                            (number(in, TIFFTAG_SAMPLESPERPIXEL) > 1 &&
                             number(in, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE);
    layout->has_opcodes |= find(in, TAG_OPCODE_LIST_1).count || find(in, TAG_OPCODE_LIST_2).count ||
                           find(in, TAG_OPCODE_LIST_3).count;
    if (layout->last_start > 0)
        return true;
    layout->last_start = last_start;
    const field area = find(in, TIFFTAG_ACTIVEAREA);
    return read_value(in, area, 0, &layout->active_top, error) &&
           read_value(in, area, 1, &layout->active_left, error);
}

bool tr_dng_read_layout(const tr_input *input, tr_dng_layout *layout, tr_error *error)
{
    *layout = (tr_dng_layout){0};
    directory each;
    if (!read_first(input, &each, error))
        return false;
    const field children = find(&each, TIFFTAG_SUBIFD);
    for (uint64_t i = 0;; i++) {
        const bool is_raw = holds_sensor_samples(&each) && number(&each, TIFFTAG_SUBFILETYPE) == 0;
        if (!require_tags(&each, error) || (is_raw && !add_image(&each, layout, error)))
            return false;
        if (i == TR_MIN(children.count, MOST_CHILDREN))
            return true;
        if (!read_directory(&each, children, i, error))
            return false;
    }
}
