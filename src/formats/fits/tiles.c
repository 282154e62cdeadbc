#include "formats/fits/tiles.h"

#include "base/memory.h"
#include "formats/fits/streams.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define AXES MAX_COMPRESS_DIM
#define NOT_QUANTISED 9999 /* CFITSIO's level for floats that are stored whole */

typedef struct {
    uint64_t offset;
    uint32_t length;
    bool is_fallback; /* gzipped floats, for a tile that could not be quantised */
    atomic_bool sound;
} tile;

struct tr_fits_tiles {
    fitsfile *file;
    const tr_input *input;
    int number;
    int bitpix;
    int codec;
    int rice_bytes;
    int rice_block;
    int dither;
    bool whole_floats;
    uint64_t image_size[AXES];
    uint64_t tile_size[AXES];
    uint64_t counts[AXES];
    tile items[];
};

static bool fail_unread(tr_error *error, const char *what)
{
    return tr_fail(error, TR_ERROR_INPUT,
                   "a tile-compressed FITS with %s is not read; save it uncompressed", what);
}

static bool fail_tile(tr_error *error, uint64_t index, const char *fault)
{
    return tr_fail_damaged(error, "FITS", "tile %" PRIu64 " %s", index + 1, fault);
}

static size_t pixel_bytes(const tr_fits_tiles *tiles)
{
    return (size_t)abs(tiles->bitpix) / 8;
}

static bool read_grid(tr_fits_tiles *tiles, const FITSfile *unit, tr_error *error)
{
    uint64_t count = 1;
    uint64_t bytes = TR_MAX(pixel_bytes(tiles), sizeof(int));
    for (int axis = 0; axis < AXES; axis++) {
        tiles->image_size[axis] = axis < unit->zndim ? (uint64_t)unit->znaxis[axis] : 1;
        tiles->tile_size[axis] = axis < unit->zndim ? (uint64_t)unit->tilesize[axis] : 1;
        tiles->counts[axis] = tr_divide_up(tiles->image_size[axis], tiles->tile_size[axis]);
        count = tr_product(count, tiles->counts[axis]);
        bytes = tr_product(bytes, tiles->tile_size[axis]);
    }
    if (count != (uint64_t)unit->numrows)
        return tr_fail_damaged(error, "FITS", "its tiles do not make up the image");
    return bytes <= INT32_MAX || fail_unread(error, "tiles of over 2 GiB");
}

/* CFITSIO keeps these from one unit to the next, and overlooks a ZSCALE that is a keyword. Either
 * way it would take integers for the bits of floats. */
static bool read_quantisation(tr_fits_tiles *tiles, const FITSfile *unit, tr_error *error)
{
    char method[FLEN_VALUE];
    tr_fits_text(tiles->file, "ZQUANTIZ", method);
    const bool is_none = strcmp(method, "NONE") == 0;
    tiles->whole_floats = tiles->bitpix < 0 && (is_none || unit->cn_zscale == 0);
    tiles->dither = strcmp(method, "SUBTRACTIVE_DITHER_1") == 0   ? SUBTRACTIVE_DITHER_1
                    : strcmp(method, "SUBTRACTIVE_DITHER_2") == 0 ? SUBTRACTIVE_DITHER_2
                                                                  : NO_DITHER;
    if ((unit->cn_zscale > 0) != (unit->cn_zzero > 0) ||
        (unit->cn_zscale < 0) != (unit->cn_zzero < 0))
        return tr_fail_damaged(error, "FITS", "it has only one of ZSCALE and ZZERO");
    if (tiles->bitpix > 0 || tiles->whole_floats)
        return true;
    if (tiles->dither != NO_DITHER)
        return (unit->dither_seed >= 1 && unit->dither_seed <= INT32_MAX - unit->numrows) ||
               tr_fail_damaged(error, "FITS", "its ZDITHER0 is %d", unit->dither_seed);
    return !method[0] || strcmp(method, "NO_DITHER") == 0 ||
           fail_unread(error, "an unknown ZQUANTIZ");
}

static bool check_codec(const tr_fits_tiles *tiles, const FITSfile *unit, tr_error *error)
{
    const int bytes = tiles->rice_bytes;
    if (tiles->bitpix == LONGLONG_IMG)
        return fail_unread(error, "64-bit integers");
    if (tiles->bitpix > 0 && unit->cn_zblank > 0)
        return fail_unread(error, "a blank value for each tile");
    if (tiles->codec == RICE_1 && ((bytes != 1 && bytes != 2 && bytes != 4) ||
                                   tiles->rice_block < 1 || tiles->rice_block > UINT16_MAX))
        return tr_fail_damaged(error, "FITS", "its Rice parameters are %d and %d",
                               tiles->rice_block, bytes);
    return true;
}

static uint32_t pixels_in(const tr_fits_tiles *tiles, uint64_t index)
{
    uint64_t pixels = 1;
    for (int axis = 0; axis < AXES; index /= tiles->counts[axis++]) {
        const uint64_t start = index % tiles->counts[axis] * tiles->tile_size[axis];
        pixels *= TR_MIN(tiles->tile_size[axis], tiles->image_size[axis] - start);
    }
    return (uint32_t)pixels;
}

/* Where a tile's cell of a column points. Its length is 0 if there is no such column. */
static bool find_cell(const tr_fits_tiles *tiles, int column, uint64_t index, tile *cell,
                      tr_error *error)
{
    const FITSfile *unit = tiles->file->Fptr;
    if (column <= 0)
        return true;
    const tcolumn *format = &unit->tableptr[column - 1];
    const int type = column == unit->cn_uncompressed                           ? -format->tdatatype
                     : column == unit->cn_compressed && tiles->codec == PLIO_1 ? TSHORT
                                                                               : TBYTE;
    LONGLONG count = 0;
    LONGLONG offset = 0;
    int status = 0;
    fits_read_descriptll(tiles->file, column, (LONGLONG)index + 1, &count, &offset, &status);
    if (!tr_fits_check(status, error))
        return false;
    if (count == 0)
        return true;
    if (format->tdatatype != -type || format->trepeat != 1 || format->tscale != 1 ||
        format->tzero != 0 || format->twidth < 1)
        return tr_fail_damaged(error, "FITS", "a column of tiles has the wrong type");
    const uint64_t heap =
        (uint64_t)(unit->rowlength * unit->numrows + unit->heapsize) - (uint64_t)unit->heapstart;
    const uint64_t length = tr_product((uint64_t)count, (uint64_t)format->twidth);
    if (length > TR_MIN(heap, INT32_MAX) || (uint64_t)offset > heap - length)
        return fail_tile(error, index, "lies outside its table");
    cell->offset = (uint64_t)(unit->datastart + unit->heapstart + offset);
    cell->length = (uint32_t)length;
    if (column != unit->cn_uncompressed)
        return true;
    cell->sound = count == pixels_in(tiles, index);
    return cell->sound || fail_tile(error, index, "has the wrong number of pixels");
}

static bool find_tile(tr_fits_tiles *tiles, uint64_t index, tr_error *error)
{
    const FITSfile *unit = tiles->file->Fptr;
    tile *item = &tiles->items[index];
    if (!find_cell(tiles, unit->cn_compressed, index, item, error))
        return false;
    if (item->length > 0)
        return true;
    item->is_fallback = true;
    const int column = unit->cn_uncompressed > 0 ? unit->cn_uncompressed : unit->cn_gzip_data;
    return find_cell(tiles, column, index, item, error) &&
           (item->length > 0 || fail_tile(error, index, "is missing"));
}

static tr_fits_tiles *list_tiles(fitsfile *file, int number, const tr_input *input, tr_error *error)
{
    int status = 0;
    tr_fits_move(file, number, &status);
    if (!tr_fits_check(status, error))
        return NULL;
    const FITSfile *unit = file->Fptr;
    const uint64_t count = (uint64_t)unit->numrows;
    const uint64_t table_bytes = tr_product(count, (uint64_t)unit->rowlength);
    if (unit->rowlength < 8 || table_bytes > (uint64_t)unit->heapstart ||
        (uint64_t)unit->heapstart > TR_MIN(table_bytes + (uint64_t)unit->heapsize, input->length)) {
        (void)tr_fail_damaged(error, "FITS", "its table of tiles has an impossible size");
        return NULL;
    }
    tr_fits_tiles *tiles = tr_alloc(1, sizeof *tiles + count * sizeof(tile), error);
    if (!tiles)
        return NULL;
    *tiles = (tr_fits_tiles){.file = file,
                             .input = input,
                             .number = number,
                             .bitpix = unit->zbitpix,
                             .codec = unit->compress_type,
                             .rice_bytes = unit->rice_bytepix,
                             .rice_block = unit->rice_blocksize};
    bool ok = read_grid(tiles, unit, error) && read_quantisation(tiles, unit, error) &&
              check_codec(tiles, unit, error);
    for (uint64_t index = 0; ok && index < count; index++)
        ok = find_tile(tiles, index, error);
    if (ok)
        return tiles;
    free(tiles);
    return NULL;
}

tr_fits_tiles *tr_fits_tiles_new(fitsfile *file, int number, const tr_input *input, tr_error *error)
{
    tr_fits_lock();
    tr_fits_tiles *tiles = list_tiles(file, number, input, error);
    tr_fits_unlock();
    return tiles;
}

uint32_t tr_fits_tile_height(const tr_fits_tiles *tiles)
{
    return (uint32_t)TR_MIN(tiles->tile_size[1], tiles->image_size[1]);
}

static bool check_stream(const tr_fits_tiles *tiles, const tile *item, const tr_fits_stream *stream,
                         bool *sound, tr_error *error)
{
    const size_t size = pixel_bytes(tiles);
    const bool is_gzip = tiles->codec == GZIP_1 || tiles->codec == GZIP_2;
    if (item->is_fallback || (is_gzip && tiles->whole_floats))
        return tr_fits_check_gzip(stream, size, size, sound, error);
    if (tiles->whole_floats)
        return tr_fail_damaged(error, "FITS", "its quantised pixels have no ZSCALE");
    switch (tiles->codec) {
    case GZIP_1:
    case GZIP_2: /* older writers widen every integer to 32 bits */
        return tr_fits_check_gzip(stream, TR_MIN(size, 4), 4, sound, error);
    case HCOMPRESS_1:
        return tr_fits_check_hcompress(stream, size <= 2 ? 31 : 63, sound, error);
    case RICE_1:
        *sound = tr_fits_is_rice(stream, (uint32_t)tiles->rice_bytes, (uint32_t)tiles->rice_block);
        return true;
    case PLIO_1:
        *sound = tr_fits_is_plio(stream);
        return true;
    default:
        return fail_unread(error, "this ZCMPTYPE");
    }
}

static bool check_tile(tr_fits_tiles *tiles, uint64_t index, tr_error *error)
{
    tile *item = &tiles->items[index];
    if (item->sound)
        return true;
    uint8_t *bytes = tr_resize(NULL, item->length, 1, error);
    const tr_fits_stream stream = {bytes, item->length, pixels_in(tiles, index)};
    bool sound = false;
    const bool ok = bytes &&
                    tr_input_read(tiles->input, item->offset, bytes, item->length, error) &&
                    check_stream(tiles, item, &stream, &sound, error);
    free(bytes);
    item->sound = ok && sound;
    return ok && (sound || fail_tile(error, index, "does not decompress to its size"));
}

/* fits_read_img() stops at three axes; a subset has as many as the image. */
static bool decompress(const tr_fits_tiles *tiles, long first[AXES], long last[AXES], void *stored,
                       tr_error *error)
{
    long steps[AXES] = {1, 1, 1, 1, 1, 1};
    const int bitpix = tiles->bitpix;
    const int type = bitpix == BYTE_IMG    ? TBYTE
                     : bitpix == SHORT_IMG ? TSHORT
                     : bitpix == LONG_IMG  ? TINT
                     : bitpix == FLOAT_IMG ? TFLOAT
                                           : TDOUBLE;
    /* Looking for blanks among whole floats, CFITSIO would also flush the tiny ones to zero. */
    float float_blank = NAN;
    double double_blank = NAN;
    void *blank = bitpix > 0 || tiles->whole_floats ? NULL
                  : type == TFLOAT                  ? (void *)&float_blank
                                                    : &double_blank;
    int status = 0;
    int any_blank;
    tr_fits_lock();
    tr_fits_move(tiles->file, tiles->number, &status);
    tiles->file->Fptr->quantize_level = tiles->whole_floats ? NOT_QUANTISED : 0;
    tiles->file->Fptr->quantize_method = tiles->dither;
    fits_set_bscale(tiles->file, 1, 0, &status);
    fits_read_subset(tiles->file, type, first, last, steps, blank, stored, &any_blank, &status);
    const bool ok = tr_fits_check(status, error);
    tr_fits_unlock();
    return ok;
}

bool tr_fits_tiles_read(tr_fits_tiles *tiles, uint32_t plane, const tr_rows *rows, void *stored,
                        tr_error *error)
{
    long first[AXES] = {1, (long)rows->first + 1};
    long last[AXES] = {(long)tiles->image_size[0], (long)rows->first + (long)rows->count};
    uint64_t layer = 0; /* the first of the tiles that the plane runs through */
    uint64_t stride = tiles->counts[0] * tiles->counts[1];
    for (int axis = 2; axis < AXES; axis++) {
        const uint64_t place = plane % tiles->image_size[axis];
        first[axis] = last[axis] = (long)place + 1;
        layer += place / tiles->tile_size[axis] * stride;
        stride *= tiles->counts[axis];
        plane /= tiles->image_size[axis];
    }
    const uint64_t top = rows->first / tiles->tile_size[1];
    const uint64_t bottom = tr_divide_up(rows->first + rows->count, tiles->tile_size[1]);
    for (uint64_t i = top * tiles->counts[0]; i < bottom * tiles->counts[0]; i++)
        if (!check_tile(tiles, layer + i, error))
            return false;
    return decompress(tiles, first, last, stored, error);
}
