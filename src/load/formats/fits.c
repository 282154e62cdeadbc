/* FITS. CFITSIO reads the headers and undoes tile compression; plain pixels come straight from the
 * file. Every plane of every image is a frame. CFITSIO never sees the file's name. */
#include "base/memory.h"
#include "base/number.h"
#include "load/formats/fits_values.h"
#include "load/sniff.h"

#include <fitsio.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#define BLOCK_BYTES 2880
#define CARD_BYTES 80
#define LONGEST_NUMBER 26
#define MOST_AXES 99

typedef struct {
    int number; /* CFITSIO's, from 1 */
    char name[FLEN_VALUE];
    uint32_t first_frame;
    uint32_t planes;
    uint64_t width;
    uint64_t height;
    uint64_t offset;
    bool compressed;
    bool tiles_checked;
    uint64_t tile_rows;
    bool top_down;
    tr_fits_values values;
    tr_scale scale;
} fits_image;

typedef struct {
    fitsfile *file;
    void *memory; /* CFITSIO keeps the addresses of these two */
    size_t memory_bytes;
    fits_image *images;
    uint32_t image_count;
    const fits_image *selected;
    uint32_t plane;
} fits_state;

/* Even a reentrant CFITSIO shares its table of open files, and its decompressors keep static state.
 */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static bool sniff_fits(const tr_head *head)
{
    return tr_head_has(head, 0, "SIMPLE  =");
}

static bool check_status(int status, tr_error *error)
{
    if (status == 0)
        return true;
    char cause[FLEN_STATUS];
    fits_get_errstatus(status, cause);
    fits_clear_errmsg();
    if (status == MEMORY_ALLOCATION)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    if (status == END_OF_FILE || status == READ_ERROR || status == NO_END)
        return tr_fail(error, TR_ERROR_INPUT, "the FITS file is cut off (%s)", cause);
    return tr_fail_damaged(error, "FITS", "%s", cause);
}

/* A keyword's value as text, without quotes. False if it is missing. */
static bool read_keyword(fitsfile *file, const char *key, char value[FLEN_VALUE])
{
    int status = 0;
    value[0] = '\0';
    return fits_read_key_str(file, key, value, NULL, &status) == 0;
}

/* Leaves `number` alone if the keyword is missing, and fails if it is no number. */
static bool read_number(fitsfile *file, const char *key, double *number, tr_error *error)
{
    char value[FLEN_VALUE];
    if (!read_keyword(file, key, value))
        return true;
    char *exponent = strpbrk(value, "Dd");
    if (exponent)
        *exponent = 'E';
    return tr_parse_double(value, number) ||
           tr_fail_damaged(error, "FITS", "its %s is not a number", key);
}

/* Some writers give it a decimal point. One that is ignored would be measured as a value. */
static void read_blank(fitsfile *file, fits_image *image)
{
    tr_fits_values *values = &image->values;
    char text[FLEN_VALUE];
    const char *key = image->compressed && read_keyword(file, "ZBLANK", text) ? "ZBLANK" : "BLANK";
    values->has_blank = values->bitpix > 0 && read_keyword(file, key, text);
    if (!values->has_blank || tr_parse_integer(text, INT64_MIN, INT64_MAX, &values->blank))
        return;
    tr_error ignored;
    double blank = NAN;
    values->has_blank =
        read_number(file, key, &blank, &ignored) && blank == floor(blank) && fabs(blank) < 0x1p63;
    values->blank = values->has_blank ? (int64_t)blank : 0;
}

static bool read_keywords(fitsfile *file, fits_image *image, tr_error *error)
{
    tr_fits_values *values = &image->values;
    char text[FLEN_VALUE];
    values->scale = 1;
    if (!read_number(file, "BSCALE", &values->scale, error) ||
        !read_number(file, "BZERO", &values->zero, error))
        return false;
    read_blank(file, image);
    image->top_down = read_keyword(file, "ROWORDER", text) && strcasecmp(text, "TOP-DOWN") == 0;
    read_keyword(file, "EXTNAME", image->name);
    for (char *character = image->name; *character; character++)
        if (*character < ' ' || *character > '~')
            *character = '?';
    int64_t tile_rows;
    image->tile_rows =
        read_keyword(file, "ZTILE2", text) && tr_parse_integer(text, 1, TR_MAX_SIDE, &tile_rows)
            ? (uint64_t)tile_rows
            : 1;
    double x = 0;
    double y = 0;
    tr_error ignored;
    if (read_number(file, "XPIXSZ", &x, &ignored) && read_number(file, "YPIXSZ", &y, &ignored))
        tr_scale_set(&image->scale, x, y > 0 ? y : x, "um");
    return true;
}

/* CFITSIO's name for the stored type; 0 if there is no such BITPIX. */
static int native_type(int bitpix)
{
    switch (bitpix) {
    case BYTE_IMG:
        return TBYTE;
    case SHORT_IMG:
        return TSHORT;
    case LONG_IMG:
        return TINT;
    case LONGLONG_IMG:
        return TLONGLONG;
    case FLOAT_IMG:
        return TFLOAT;
    case DOUBLE_IMG:
        return TDOUBLE;
    default:
        return 0;
    }
}

/* Adds the current unit if it is an image with pixels. `end` is where its padded data ends. */
static bool add_image(tr_reader *reader, uint64_t start, uint64_t end, tr_error *error)
{
    fits_state *fits = reader->state;
    fits_image image = {.first_frame = reader->frame_count, .offset = start};
    int status = 0;
    int type = ANY_HDU;
    int axes = 0;
    LONGLONG shape[MOST_AXES] = {0, 1};
    fits_get_hdu_num(fits->file, &image.number);
    fits_get_hdu_type(fits->file, &type, &status);
    if (type == IMAGE_HDU)
        fits_get_img_paramll(fits->file, MOST_AXES, &image.values.bitpix, &axes, shape, &status);
    image.compressed = fits_is_compressed_image(fits->file, &status);
    image.width = (uint64_t)shape[0];
    image.height = (uint64_t)shape[1];
    uint64_t planes = image.width > 0 && image.height > 0;
    for (int axis = 2; axis < TR_MIN(axes, MOST_AXES); axis++)
        planes = tr_product(planes, (uint64_t)shape[axis]);
    if (!check_status(status, error))
        return false;
    if (planes == 0)
        return tr_input_require(&reader->input, 0, end - TR_MIN(end, BLOCK_BYTES - 1), error);
    if (native_type(image.values.bitpix) == 0)
        return tr_fail_damaged(error, "FITS", "its BITPIX is %d", image.values.bitpix);
    const uint64_t bytes = tr_product(tr_product(tr_product(image.width, image.height), planes),
                                      (uint64_t)abs(image.values.bitpix) / 8);
    if (!tr_input_require(&reader->input, start, image.compressed ? end - start : bytes, error))
        return false;
    if (planes > INT32_MAX - reader->frame_count)
        return tr_fail_damaged(error, "FITS", "it has too many planes");
    image.planes = (uint32_t)planes;
    if (!read_keywords(fits->file, &image, error) ||
        !tr_grow(&fits->images, fits->image_count, sizeof image, error))
        return false;
    fits->images[fits->image_count++] = image;
    reader->frame_count += image.planes;
    return true;
}

/* CFITSIO overruns its message buffer when such a keyword has a long value that is no number. */
static bool is_overlong_number(const char *card)
{
    static const char *const keys[] = {"BITPIX",   "NAXIS",   "PCOUNT", "GCOUNT", "TFIELDS",
                                       "THEAP",    "ZBITPIX", "ZNAXIS", "ZTILE",  "ZVAL",
                                       "ZDITHER0", "ZBLANK",  "BLANK",  "TNULL"};
    const char *value = strchrnul(card, '=');
    value += strspn(value, "= ");
    const size_t length =
        *value == '\'' ? strcspn(value + 1, "'") : strcspn(value, *value == '(' ? ")" : " /");
    for (size_t i = 0; length > LONGEST_NUMBER && i < TR_COUNT(keys); i++)
        if (strncasecmp(card, keys[i], strlen(keys[i])) == 0)
            return true;
    return false;
}

/* CFITSIO divides by the sizes of a compressed image as soon as it meets them. */
static bool check_header(const tr_input *input, uint64_t header, tr_error *error)
{
    tr_cursor cursor = {.input = input, .position = header};
    char card[CARD_BYTES + 1] = "";
    bool bad_size = false;
    bool bad_block = false;
    bool is_rice = false;
    while (strncmp(card, "END     ", 8) != 0) {
        if (!tr_cursor_read(&cursor, card, CARD_BYTES, error))
            return false;
        if (is_overlong_number(card))
            return tr_fail_damaged(error, "FITS", "a keyword that must be a number is not one");
        const char *value = strchrnul(card, '=');
        const double number = *value ? tr_strtod(value + 1 + strspn(value + 1, " '"), NULL) : 0;
        const bool is_size = number >= 1 && number <= INT32_MAX;
        bad_size |=
            !is_size && (strncasecmp(card, "ZTILE", 5) == 0 || strncasecmp(card, "ZNAXIS", 6) == 0);
        bad_block |= !is_size && strncasecmp(card, "ZVAL1", 5) == 0;
        is_rice |= strncasecmp(card, "ZCMPTYPE", 8) == 0 && strcasestr(card, "RICE");
    }
    return !(bad_size || (is_rice && bad_block)) ||
           tr_fail_damaged(error, "FITS",
                           "a compressed image or its tiles have an impossible size");
}

static bool list_images(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    fits_state *fits = reader->state;
    int status = 0;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", reader->input.descriptor);
    fits->memory = (void *)reader->input.bytes;
    fits->memory_bytes = reader->input.length;
    if (fits->memory)
        fits_open_memfile(&fits->file, "memory", READONLY, &fits->memory, &fits->memory_bytes, 0,
                          NULL, &status);
    else
        fits_open_diskfile(&fits->file, path, READONLY, &status);
    reader->frame_count = 0;
    while (check_status(status, error) && tr_progress_check(progress, error)) {
        LONGLONG header = 0;
        LONGLONG start = 0;
        LONGLONG end = 0;
        fits_get_hduaddrll(fits->file, &header, &start, &end, &status);
        if (!check_status(status, error) ||
            !(end >= start || tr_fail_damaged(error, "FITS", "a unit has a negative size")) ||
            !add_image(reader, (uint64_t)start, (uint64_t)end, error))
            return false;
        /* Anything else that follows the last unit is not ours to read. */
        bool more;
        if (!tr_input_has(&reader->input, (uint64_t)end, "XTENSION", 8, &more, error))
            return false;
        if (!more)
            return fits->image_count > 0 ||
                   tr_fail(
                       error, TR_ERROR_INPUT,
                       "the FITS file holds no image, only headers or tables; or it is cut off");
        if (!check_header(&reader->input, (uint64_t)end, error))
            return false;
        fits_movrel_hdu(fits->file, 1, NULL, &status);
    }
    return false;
}

static bool open_fits(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    if (!tr_input_require(&reader->input, 0, BLOCK_BYTES, error) ||
        !check_header(&reader->input, 0, error))
        return false;
    pthread_mutex_lock(&library_lock);
    const bool ok = list_images(reader, progress, error);
    pthread_mutex_unlock(&library_lock);
    return ok;
}

/* CFITSIO allocates whatever length the table gives a tile. */
static bool check_tiles(const tr_reader *reader, fits_image *image, tr_error *error)
{
    fitsfile *file = ((const fits_state *)reader->state)->file;
    int status = 0;
    int columns = 0;
    LONGLONG tiles = 0;
    bool inside = true;
    pthread_mutex_lock(&library_lock);
    fits_movabs_hdu(file, image->number, NULL, &status);
    fits_get_num_cols(file, &columns, &status);
    fits_get_num_rowsll(file, &tiles, &status);
    for (int column = 1; column <= columns; column++) {
        int type = 0; /* negative if the column's cells vary in length */
        fits_get_coltypell(file, column, &type, NULL, NULL, &status);
        for (LONGLONG tile = 1; type < 0 && tile <= tiles && inside && status == 0; tile++) {
            LONGLONG length = 0;
            LONGLONG offset = 0;
            fits_read_descriptll(file, column, tile, &length, &offset, &status);
            inside = TR_MAX((uint64_t)length, (uint64_t)offset) <= reader->input.length;
        }
    }
    image->tiles_checked = check_status(status, error) &&
                           (inside || tr_fail_damaged(error, "FITS", "a tile lies outside it"));
    pthread_mutex_unlock(&library_lock);
    return image->tiles_checked;
}

static bool select_fits(tr_reader *reader, uint32_t index, tr_error *error)
{
    fits_state *fits = reader->state;
    tr_frame *frame = &reader->frame;
    fits_image *image = fits->images;
    while (index - image->first_frame >= image->planes)
        image++;
    if (image->compressed && !image->tiles_checked && !check_tiles(reader, image, error))
        return false;
    fits->selected = image;
    fits->plane = index - image->first_frame;
    if (!tr_frame_set_size(frame, image->width, image->height, 1, error))
        return false;
    if (image->number > 1)
        tr_image_info_add_note(&frame->info, "extension %d%s%s", image->number - 1,
                               image->name[0] ? ", " : "", image->name);
    tr_fits_describe(&image->values, &frame->info);
    frame->info.scale = image->scale;
    frame->orientation = image->top_down ? TR_ORIENTATION_UPRIGHT : TR_ORIENTATION_FLIPPED;
    frame->band_rows = image->compressed ? (uint32_t)TR_MIN(image->tile_rows, image->height) : 1;
    return tr_frame_check_expansion(frame, image->width * image->height * frame->info.bits / 8,
                                    reader->input.length, TR_EXPANSION_UNBOUNDED, error);
}

/* Gives the stored numbers, unscaled and in the host's byte order. */
static bool decompress(const fits_state *fits, uint64_t first, size_t count, void *stored,
                       tr_error *error)
{
    const int bitpix = fits->selected->values.bitpix;
    float float_blank = NAN;
    double double_blank = NAN;
    void *blank = bitpix == FLOAT_IMG    ? (void *)&float_blank
                  : bitpix == DOUBLE_IMG ? &double_blank
                                         : NULL;
    int status = 0;
    int any_blank;
    pthread_mutex_lock(&library_lock);
    fits_movabs_hdu(fits->file, fits->selected->number, NULL, &status);
    fits_set_bscale(fits->file, 1, 0, &status);
    fits_read_img(fits->file, native_type(bitpix), (LONGLONG)first + 1, (LONGLONG)count, blank,
                  stored, &any_blank, &status);
    const bool ok = check_status(status, error);
    pthread_mutex_unlock(&library_lock);
    return ok;
}

static bool read_fits(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const fits_state *fits = reader->state;
    const fits_image *image = fits->selected;
    const tr_image_info *info = &reader->frame.info;
    const uint64_t first = (fits->plane * image->height + rows->first) * image->width;
    const size_t count = image->width * rows->count;
    const size_t size = info->bits / 8;
    uint8_t *stored =
        size == tr_sample_size(info->sample) ? rows->pixels : tr_alloc(count, size, error);
    const bool ok =
        stored && (image->compressed ? decompress(fits, first, count, stored, error)
                                     : tr_input_read(&reader->input, image->offset + first * size,
                                                     stored, count * size, error));
    if (ok)
        tr_fits_convert(&image->values, info->sample, !image->compressed || TR_HOST_IS_BIG_ENDIAN,
                        stored, count, rows->pixels);
    if (stored != rows->pixels)
        free(stored);
    return ok;
}

static void close_fits(tr_reader *reader)
{
    fits_state *fits = reader->state;
    int status = 0;
    pthread_mutex_lock(&library_lock);
    if (fits->file)
        fits_close_file(fits->file, &status);
    pthread_mutex_unlock(&library_lock);
    free(fits->images);
}

const tr_format tr_format_fits = {
    .name = "fits",
    .state_size = sizeof(fits_state),
    .sniff = sniff_fits,
    .open = open_fits,
    .select = select_fits,
    .read = read_fits,
    .close = close_fits,
};
