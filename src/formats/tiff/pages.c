#include "formats/tiff/pages.h"

#include "formats/format.h"

#include <stdlib.h>
#include <tiff.h>

#define TAG_GEL_ENCODING 33445
#define TAG_GEL_SCALE 33446
#define TAG_GEL_UNIT 33452
#define TAG_METAMORPH_PLANES 33629
#define TAG_ZEISS_LSM 34412

#define GEL_SQUARE_ROOT 2
#define GEL_LINEAR 128

typedef struct {
    tr_cursor cursor;
    bool big_endian;
    size_t word; /* the bytes in an offset: 4, or 8 in a BigTIFF */
    tr_tiff_gel gel;
} walker;

typedef struct {
    tr_tiff_page page;
    uint64_t next;
    bool is_image;
    bool is_secondary;
    bool has_children;
    bool has_gel_tags;
    uint32_t photometric;
    uint32_t metamorph_planes;
    uint64_t metamorph_offset;
} directory;

static bool read_uint(walker *walk, size_t size, uint64_t *value, tr_error *error)
{
    uint8_t bytes[8];
    if (!tr_cursor_read(&walk->cursor, bytes, size, error))
        return false;
    *value = tr_get_uint(bytes, size, walk->big_endian);
    return true;
}

static size_t type_size(uint64_t type)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < TR_COUNT(sizes) ? sizes[type] : 0;
}

/* The tags without which the pixels would be read differently. */
static bool affects_values(uint64_t tag)
{
    static const uint16_t tags[] = {
        TIFFTAG_BITSPERSAMPLE,     TIFFTAG_IMAGEDESCRIPTION,    TIFFTAG_STRIPOFFSETS,
        TIFFTAG_STRIPBYTECOUNTS,   TIFFTAG_XRESOLUTION,         TIFFTAG_YRESOLUTION,
        TIFFTAG_COLORMAP,          TIFFTAG_TILEOFFSETS,         TIFFTAG_TILEBYTECOUNTS,
        TIFFTAG_EXTRASAMPLES,      TIFFTAG_SAMPLEFORMAT,        TIFFTAG_JPEGTABLES,
        TIFFTAG_YCBCRCOEFFICIENTS, TIFFTAG_REFERENCEBLACKWHITE, TIFFTAG_WHITEPOINT};
    for (size_t i = 0; i < TR_COUNT(tags); i++)
        if (tags[i] == tag)
            return true;
    return false;
}

/* Of the tags that hold one integer, those that libtiff goes on without if they do not. Each
 * is then taken as 1. */
static const char *optional_number_name(uint64_t tag)
{
    switch (tag) {
    case TIFFTAG_PHOTOMETRIC:
        return "PhotometricInterpretation";
    case TIFFTAG_FILLORDER:
        return "FillOrder";
    case TIFFTAG_ORIENTATION:
        return "Orientation";
    case TIFFTAG_PREDICTOR:
        return "Predictor";
    default:
        return NULL;
    }
}

static bool is_integer(uint64_t type)
{
    return type == TIFF_BYTE || type == TIFF_SBYTE || type == TIFF_SHORT || type == TIFF_SSHORT ||
           type == TIFF_LONG || type == TIFF_SLONG || type == TIFF_LONG8 || type == TIFF_SLONG8;
}

static bool read_rational(const walker *walk, uint64_t offset, uint32_t parts[2], tr_error *error)
{
    uint8_t bytes[8];
    if (!tr_input_read(walk->cursor.input, offset, bytes, sizeof bytes, error))
        return false;
    for (size_t i = 0; i < 2; i++)
        parts[i] = (uint32_t)tr_get_uint(bytes + 4 * i, 4, walk->big_endian);
    return true;
}

static bool read_pixel_size(const walker *walk, uint64_t offset, double *size, tr_error *error)
{
    uint32_t resolution[2];
    if (!read_rational(walk, offset, resolution, error))
        return false;
    /* Micro-Manager divides by a pixel size of 0 when it has none, and writes what fits. */
    const bool overflowed = resolution[0] == UINT32_MAX && resolution[1] == 1;
    *size = resolution[0] && !overflowed ? (double)resolution[1] / resolution[0] : 0;
    return true;
}

static bool read_gel_unit(walker *walk, uint64_t offset, uint64_t bytes, tr_error *error)
{
    char *unit = memset(walk->gel.unit, 0, sizeof walk->gel.unit);
    if (!tr_input_read(walk->cursor.input, offset, unit, TR_MIN(bytes, sizeof walk->gel.unit - 1),
                       error))
        return false;
    for (; *unit; unit++)
        if (*unit < ' ' || *unit > '~')
            *unit = '?';
    return true;
}

static bool fail_camera_raw(tr_error *error)
{
    return tr_fail(error, TR_ERROR_INPUT,
                   "this is a camera's raw photo; convert it to a linear 16-bit TIFF");
}

static bool read_entry(walker *walk, directory *found, tr_error *error)
{
    const tr_input *input = walk->cursor.input;
    const size_t word = walk->word;
    uint8_t entry[20];
    if (!tr_cursor_read(&walk->cursor, entry, 4 + 2 * word, error))
        return false;
    const uint64_t tag = tr_get_uint(entry, 2, walk->big_endian);
    const uint64_t type = tr_get_uint(entry + 2, 2, walk->big_endian);
    const uint64_t count = tr_get_uint(entry + 4, word, walk->big_endian);
    const uint64_t bytes = tr_product(count, type_size(type));
    const uint64_t offset = bytes > word ? tr_get_uint(entry + 4 + word, word, walk->big_endian)
                                         : walk->cursor.position - word;
    const uint32_t value =
        (uint32_t)tr_get_uint(entry + 4 + word, TR_MIN(type_size(type), word), walk->big_endian);
    if (affects_values(tag) && !tr_input_require(input, offset, bytes, error))
        return false;
    if (optional_number_name(tag) && count > 0 && value != 1 && (count > 1 || !is_integer(type)))
        found->page.malformed_tag = optional_number_name(tag);
    found->is_image |= tag == TIFFTAG_IMAGEWIDTH;
    found->is_secondary |=
        tag == TIFFTAG_SUBFILETYPE && (value & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
    found->has_children |= tag == TIFFTAG_SUBIFD;
    found->page.has_description |= tag == TIFFTAG_IMAGEDESCRIPTION;
    switch (tag) {
    case TIFFTAG_IMAGEWIDTH:
        found->page.width = value;
        return true;
    case TIFFTAG_IMAGELENGTH:
        found->page.height = value;
        return true;
    case TIFFTAG_CFAPATTERN:
        return bytes != sizeof found->page.filters ||
               tr_input_read(input, offset, found->page.filters, bytes, error);
    case TIFFTAG_PHOTOMETRIC:
        found->photometric = value;
        found->page.is_mosaic = value == PHOTOMETRIC_CFA;
        found->page.has_palette = value == PHOTOMETRIC_PALETTE;
        return true;
    case TIFFTAG_SAMPLESPERPIXEL:
        found->page.samples = value & UINT16_MAX;
        return true;
    case TIFFTAG_PREDICTOR:
        found->page.has_predictor = value > PREDICTOR_NONE;
        return true;
    case TAG_METAMORPH_PLANES:
        found->metamorph_planes = (uint32_t)TR_MIN(count, INT32_MAX);
        found->metamorph_offset = offset;
        return true;
    case TIFFTAG_XRESOLUTION:
    case TIFFTAG_YRESOLUTION:
        return type != TIFF_RATIONAL || count != 1 ||
               read_pixel_size(walk, offset, &found->page.pixel_size[tag - TIFFTAG_XRESOLUTION],
                               error);
    case TAG_GEL_ENCODING:
        found->has_gel_tags = true;
        walk->gel.power = value == GEL_SQUARE_ROOT ? 2 : value == GEL_LINEAR;
        return true;
    case TAG_GEL_SCALE:
        walk->gel.scale[1] = 0; /* so that a tag of another type is found to be malformed */
        return type != TIFF_RATIONAL || count != 1 ||
               read_rational(walk, offset, walk->gel.scale, error);
    case TAG_GEL_UNIT:
        return read_gel_unit(walk, offset, bytes, error);
    case TIFFTAG_DNGVERSION:
        return fail_camera_raw(error);
    case TAG_ZEISS_LSM: /* its offsets wrap round at 4 GiB */
        return input->length <= UINT32_MAX ||
               tr_fail(error, TR_ERROR_INPUT,
                       "this is a Zeiss LSM file of over 4 GiB; export it as OME-TIFF");
    default:
        return true;
    }
}

static bool read_directory(walker *walk, uint64_t offset, directory *found, tr_error *error)
{
    *found = (directory){.page = {.offset = offset}, .photometric = UINT32_MAX};
    walk->cursor.position = offset;
    uint64_t entries;
    if (!read_uint(walk, walk->word == 8 ? 8 : 2, &entries, error))
        return false;
    if (entries == 0)
        return true;
    for (uint64_t i = 0; i < entries; i++)
        if (!read_entry(walk, found, error))
            return false;
    return read_uint(walk, walk->word, &found->next, error);
}

/* Brent's test for a chain that leads back into itself. If it does, drops the repeats. */
static bool cut_loop(const directory *chain, uint32_t *count)
{
    const uint32_t last = *count - 1;
    const uint32_t marked = last ? (1U << (31 - __builtin_clz(last))) - 1 : 0;
    if (last == 0 || chain[last].page.offset != chain[marked].page.offset)
        return false;
    const uint32_t period = last - marked;
    for (*count = period; chain[*count].page.offset != chain[*count - period].page.offset;)
        ++*count;
    return true;
}

static bool add_page(tr_tiff_pages *pages, const directory *found, uint32_t place, tr_error *error)
{
    tr_tiff_page page = found->page;
    page.directory = place;
    if (found->photometric <= PHOTOMETRIC_MINISBLACK && page.samples > 2)
        page.band_count = page.samples;
    for (; page.band < TR_MAX(page.band_count, 1); page.band++) {
        if (!tr_grow(&pages->items, pages->count, sizeof page, error))
            return false;
        pages->items[pages->count++] = page;
    }
    return true;
}

static bool choose_pages(const directory *chain, uint32_t count, tr_tiff_pages *pages,
                         tr_error *error)
{
    bool has_primary = false;
    for (uint32_t i = 0; i < count; i++)
        has_primary |= chain[i].is_image && !chain[i].is_secondary;
    for (uint32_t i = 0; i < count; i++) {
        /* The real image hangs below its thumbnail, as in a NEF or an ARW. */
        if (!has_primary && chain[i].has_children)
            return fail_camera_raw(error);
        if (chain[i].is_image && !(has_primary && chain[i].is_secondary) &&
            !add_page(pages, &chain[i], i, error))
            return false;
    }
    if (count == 0 || pages->count == 0)
        return tr_fail_damaged(error, "TIFF", "it has no image");
    pages->metamorph_planes = chain[0].metamorph_planes;
    pages->metamorph_offset = chain[0].metamorph_offset;
    return true;
}

bool tr_tiff_list_pages(const tr_input *input, tr_tiff_pages *pages, tr_progress *progress,
                        tr_error *error)
{
    walker walk = {.cursor = {.input = input}, .gel = {.scale = {1, 1}}};
    uint8_t magic[4];
    if (!tr_cursor_read(&walk.cursor, magic, sizeof magic, error))
        return false;
    walk.big_endian = magic[0] == 'M';
    walk.word = tr_get_uint(magic + 2, 2, walk.big_endian) == TIFF_VERSION_BIG ? 8 : 4;
    walk.cursor.position = walk.word;
    directory *chain = NULL;
    uint32_t count = 0;
    uint64_t offset;
    bool ok = read_uint(&walk, walk.word, &offset, error);
    while (ok && offset != 0) {
        ok = tr_progress_check(progress, error) && tr_grow(&chain, count, sizeof *chain, error) &&
             read_directory(&walk, offset, &chain[count], error);
        if (ok) {
            offset = chain[count++].next;
            if (cut_loop(chain, &count))
                break;
        }
    }
    /* Some gel scanners keep their tags in a second directory, which is then no frame. */
    if (ok && count == 2 && chain[1].has_gel_tags && !chain[0].has_gel_tags)
        chain[1].is_secondary = true;
    pages->gel = walk.gel;
    ok = ok && choose_pages(chain, count, pages, error);
    free(chain);
    return ok;
}
