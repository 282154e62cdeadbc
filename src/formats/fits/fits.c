/* FITS. CFITSIO reads the headers and undoes tile compression; plain pixels come straight from the
 * file. Every plane of every image is a frame. CFITSIO never sees the file's name. */
#include "base/memory.h"
#include "base/number.h"
#include "formats/fits/checksum.h"
#include "formats/fits/header.h"
#include "formats/fits/linear_axes.h"
#include "formats/fits/stack.h"
#include "formats/fits/tiles.h"
#include "formats/fits/values.h"
#include "formats/sniff.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int number; /* CFITSIO's, from 1 */
    char name[FLEN_VALUE];
    uint32_t first_frame;
    uint32_t planes;
    uint64_t width;
    uint64_t height;
    uint64_t offset;
    bool compressed;
    tr_fits_tiles *tiles; /* once it has been selected */
    bool top_down;
    uint32_t channels; /* 3 if it is read as colour, and then `planes` is 1 */
    tr_mosaic mosaic;
    bool has_other_mosaic, is_colour_plane;
    tr_fits_values values;
    tr_scale scale;
    double exposure_s;
    const char *axis_problems[2];
    tr_fits_checksum checksum;
} fits_image;

typedef struct {
    fitsfile *file;
    void *memory; /* CFITSIO keeps the addresses of these two */
    size_t memory_bytes;
    fits_image *images;
    uint32_t image_count;
    const fits_image *selected;
    uint32_t plane;
    tr_fits_axes axes;      /* of the first image */
    tr_scale primary_scale; /* for the extensions that INHERIT it */
} fits_state;

static bool sniff_fits(const tr_head *head)
{
    return tr_head_has(head, 0, "SIMPLE  =");
}

/* Some writers give it a decimal point. One that is ignored would be measured as a value. */
static void read_blank(fitsfile *file, fits_image *image)
{
    tr_fits_values *values = &image->values;
    char text[FLEN_VALUE];
    const char *key = image->compressed && tr_fits_text(file, "ZBLANK", text) ? "ZBLANK" : "BLANK";
    values->has_blank = values->bitpix > 0 && tr_fits_text(file, key, text);
    if (!values->has_blank || tr_parse_integer(text, INT64_MIN, INT64_MAX, &values->blank))
        return;
    tr_error ignored;
    double blank = NAN;
    values->has_blank = tr_fits_number(file, key, &blank, &ignored) && blank == floor(blank) &&
                        fabs(blank) < 0x1p63;
    values->blank = values->has_blank ? (int64_t)blank : 0;
}

static bool read_keywords(fitsfile *file, fits_image *image, tr_error *error)
{
    tr_fits_values *values = &image->values;
    char text[FLEN_VALUE];
    values->scale = 1;
    if (!tr_fits_number(file, "BSCALE", &values->scale, error) ||
        !tr_fits_number(file, "BZERO", &values->zero, error))
        return false;
    read_blank(file, image);
    for (uint32_t i = 0; i < TR_COUNT(image->scale.axes); i++)
        image->axis_problems[i] = tr_fits_read_linear_axis(file, i, &image->scale.axes[i]);
    image->top_down = tr_fits_text(file, "ROWORDER", text) && strcasecmp(text, "TOP-DOWN") == 0;
    tr_error ignored;
    tr_fits_number(file, "EXPOSURE", &image->exposure_s, &ignored);
    tr_fits_number(file, "EXPTIME", &image->exposure_s, &ignored);
    image->exposure_s = fmax(image->exposure_s, 0);
    tr_fits_text(file, "EXTNAME", image->name);
    for (char *character = image->name; *character; character++)
        if (*character < ' ' || *character > '~')
            *character = '?';
    tr_fits_checksum_read(file, &image->checksum);
    return true;
}

static tr_scale read_scale(fitsfile *file, tr_scale inherited)
{
    double x = 0;
    double y = 0;
    tr_error ignored;
    char text[FLEN_VALUE];
    tr_scale scale = {0};
    if (tr_fits_text(file, "INHERIT", text) && strcmp(text, "T") == 0)
        scale = inherited;
    if (tr_fits_number(file, "XPIXSZ", &x, &ignored) &&
        tr_fits_number(file, "YPIXSZ", &y, &ignored))
        tr_scale_set(&scale, x, y > 0 ? y : x, "um");
    return scale;
}

/* CFITSIO calls any extension that it does not know an image, such as a file that is attached. */
static bool is_image(fitsfile *file, const fits_image *image)
{
    char kind[FLEN_VALUE];
    tr_fits_text(file, "XTENSION", kind);
    return image->number == 1 || image->compressed || strcmp(kind, "IMAGE") == 0 ||
           strcmp(kind, "IUEIMAGE") == 0;
}

/* Adds the current unit if it is an image with pixels. `end` is where its padded data ends. */
static bool add_image(tr_reader *reader, uint64_t header, uint64_t start, uint64_t end,
                      tr_error *error)
{
    fits_state *fits = reader->state;
    fits_image image = {.first_frame = reader->frame_count,
                        .offset = start,
                        .checksum = {.header = header, .data = start, .end = end}};
    int status = 0;
    int axes = 0;
    LONGLONG shape[TR_FITS_MOST_AXES] = {0, 1};
    fits_get_hdu_num(fits->file, &image.number);
    image.scale = read_scale(fits->file, fits->primary_scale);
    if (image.number == 1)
        fits->primary_scale = image.scale;
    image.compressed = fits_is_compressed_image(fits->file, &status);
    if (is_image(fits->file, &image))
        fits_get_img_paramll(fits->file, TR_FITS_MOST_AXES, &image.values.bitpix, &axes, shape,
                             &status);
    image.width = (uint64_t)shape[0];
    image.height = (uint64_t)shape[1];
    uint64_t planes = image.width > 0 && image.height > 0;
    for (int axis = 2; axis < TR_MIN(axes, TR_FITS_MOST_AXES); axis++)
        planes = tr_product(planes, (uint64_t)shape[axis]);
    if (!tr_fits_check(status, error))
        return false;
    if (planes == 0)
        return tr_input_require(&reader->input, 0, end - TR_MIN(end, TR_FITS_BLOCK_BYTES - 1),
                                error);
    const int bitpix = image.values.bitpix;
    if (bitpix != BYTE_IMG && bitpix != SHORT_IMG && bitpix != LONG_IMG && bitpix != LONGLONG_IMG &&
        bitpix != FLOAT_IMG && bitpix != DOUBLE_IMG)
        return tr_fail_damaged(error, "FITS", "its BITPIX is %d", bitpix);
    const uint64_t bytes = tr_product(tr_product(tr_product(image.width, image.height), planes),
                                      (uint64_t)abs(bitpix) / 8);
    if (!tr_input_require(&reader->input, start, image.compressed ? end - start : bytes, error))
        return false;
    if (planes > INT32_MAX - reader->frame_count)
        return tr_fail_damaged(error, "FITS", "it has too many planes");
    const bool may_be_colour = tr_fits_may_be_colour(fits->file, axes, shape);
    image.channels = may_be_colour && reader->options.as_colour ? 3 : 1;
    image.planes = (uint32_t)planes / image.channels;
    /* Programs that turn a mosaic into three planes often leave its keywords behind. */
    if (!may_be_colour)
        image.mosaic = tr_fits_read_mosaic(fits->file, image.height, &image.has_other_mosaic);
    image.is_colour_plane = may_be_colour && image.channels == 1;
    if (fits->image_count == 0)
        tr_fits_read_axes(fits->file, axes, shape, &fits->axes);
    if (!read_keywords(fits->file, &image, error) ||
        !tr_grow(&fits->images, fits->image_count, sizeof image, error))
        return false;
    image.values.has_blank &= tr_takes_declared_no_data(&reader->options);
    fits->images[fits->image_count++] = image;
    reader->frame_count += image.planes;
    return true;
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
    int number = 1;
    while (tr_fits_check(status, error) && tr_progress_check(progress, error)) {
        LONGLONG header = 0;
        LONGLONG start = 0;
        LONGLONG end = 0;
        fits_get_hduaddrll(fits->file, &header, &start, &end, &status);
        if (!tr_fits_check(status, error) ||
            !(end >= start || tr_fail_damaged(error, "FITS", "a unit has a negative size")) ||
            !add_image(reader, (uint64_t)header, (uint64_t)start, (uint64_t)end, error))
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
        if (!tr_fits_check_header(&reader->input, (uint64_t)end, error))
            return false;
        tr_fits_move(fits->file, ++number, &status);
    }
    return false;
}

static bool open_fits(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    if (!tr_fits_check_header(&reader->input, 0, error))
        return false;
    tr_fits_lock();
    const bool ok = list_images(reader, progress, error);
    tr_fits_unlock();
    const fits_state *fits = reader->state;
    return ok && (fits->image_count > 1 || reader->frame_count == 1 ||
                  tr_fits_declare_axes(reader, &fits->axes, error));
}

static void describe_scale(const fits_image *image, bool as_stored, tr_image_info *info)
{
    info->scale = image->scale;
    tr_linear_axis *rows = &info->scale.axes[1];
    if (!image->top_down && !as_stored) {
        rows->origin += rows->step * (info->height - 1);
        rows->step = 0 - rows->step;
    }
    for (uint32_t i = 0; i < TR_COUNT(info->scale.axes); i++) {
        const tr_linear_axis *axis = &info->scale.axes[i];
        char origin[TR_NUMBER_SIZE], step[TR_NUMBER_SIZE];
        if (axis->step != 0)
            tr_image_info_add_note(info, "%c runs from %s %s in steps of %s", "xy"[i],
                                   tr_format_double(axis->origin, origin), axis -> unit,
                                   tr_format_double(axis->step, step));
        if (image->axis_problems[i])
            tr_image_info_add_note(info, "coordinate of axis %u not used: %s", i + 1,
                                   image->axis_problems[i]);
    }
}

static bool select_fits(tr_reader *reader, uint32_t index, tr_error *error)
{
    fits_state *fits = reader->state;
    tr_frame *frame = &reader->frame;
    fits_image *image = fits->images;
    while (index - image->first_frame >= image->planes)
        image++;
    if (image->compressed && !image->tiles) {
        image->tiles = tr_fits_tiles_new(fits->file, image->number, &reader->input, error);
        if (!image->tiles)
            return false;
    }
    fits->selected = image;
    fits->plane = index - image->first_frame;
    if (!tr_frame_set_size(frame, image->width, image->height, image->channels, error))
        return false;
    frame->info.mosaic = image->mosaic;
    frame->info.has_other_mosaic = image->has_other_mosaic;
    frame->info.is_colour_plane = image->is_colour_plane;
    frame->info.is_top_down_fits = image->top_down;
    frame->info.exposure.time_s = image->exposure_s;
    if (image->channels > 1)
        tr_image_info_add_note(&frame->info, "three planes taken as RGB");
    if (image->number > 1)
        tr_image_info_add_note(&frame->info, "extension %d%s%s", image->number - 1,
                               image->name[0] ? ", " : "", image->name);
    tr_fits_describe(&image->values, &frame->info);
    describe_scale(image, reader->options.as_stored, &frame->info);
    frame->orientation = image->top_down ? TR_ORIENTATION_UPRIGHT : TR_ORIENTATION_FLIPPED;
    frame->band_rows = image->compressed ? tr_fits_tile_height(image->tiles) : 1;
    return tr_frame_check_expansion(frame, image->width * image->height * frame->info.bits / 8,
                                    reader->input.length, TR_EXPANSION_UNBOUNDED, error) &&
           tr_fits_checksum_verify(&image->checksum, &reader->input, fits->plane, image->planes,
                                   frame, error);
}

static bool read_plane(const tr_reader *reader, uint32_t plane, const tr_rows *rows,
                       tr_error *error)
{
    const fits_state *fits = reader->state;
    const fits_image *image = fits->selected;
    const tr_image_info *info = &reader->frame.info;
    const uint64_t first = (plane * image->height + rows->first) * image->width;
    const size_t count = image->width * rows->count;
    const size_t size = info->bits / 8;
    uint8_t *stored =
        size == tr_sample_size(info->sample) ? rows->pixels : tr_alloc(count, size, error);
    const bool ok =
        stored && (image->compressed ? tr_fits_tiles_read(image->tiles, plane, rows, stored, error)
                                     : tr_input_read(&reader->input, image->offset + first * size,
                                                     stored, count * size, error));
    if (ok)
        tr_fits_convert(&image->values, info->sample, !image->compressed || TR_HOST_IS_BIG_ENDIAN,
                        stored, count, rows->pixels);
    if (stored != rows->pixels)
        free(stored);
    return ok;
}

static bool read_fits(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const fits_state *fits = reader->state;
    const tr_image_info *info = &reader->frame.info;
    if (info->channels == 1)
        return read_plane(reader, fits->plane, rows, error);
    const size_t count = (size_t)info->width * rows->count, size = tr_sample_size(info->sample);
    tr_rows plane = *rows;
    bool ok = (plane.pixels = tr_alloc(count, size, error)) != NULL;
    for (uint32_t channel = 0; ok && channel < info->channels; channel++) {
        ok = read_plane(reader, channel, &plane, error);
        tr_copy_strided(rows->pixels + channel * size, info->channels * size, plane.pixels, size,
                        count, size);
    }
    free(plane.pixels);
    return ok;
}

static void close_fits(tr_reader *reader)
{
    fits_state *fits = reader->state;
    int status = 0;
    tr_fits_lock();
    if (fits->file)
        fits_close_file(fits->file, &status);
    tr_fits_unlock();
    for (uint32_t i = 0; i < fits->image_count; i++)
        free(fits->images[i].tiles);
    free(fits->images);
}

static bool header_fits(tr_reader *reader, tr_table *header, tr_error *error)
{
    const fits_state *fits = reader->state;
    int status = 0;
    tr_fits_lock();
    /* The primary header says what is true of the whole observation. */
    tr_fits_add_header(fits->file, 1, header, &status);
    if (fits->selected->number > 1)
        tr_fits_add_header(fits->file, fits->selected->number, header, &status);
    tr_fits_unlock();
    return tr_fits_check(status, error);
}

const tr_format tr_format_fits = {
    .name = "fits",
    .state_size = sizeof(fits_state),
    .sniff = sniff_fits,
    .open = open_fits,
    .select = select_fits,
    .header = header_fits,
    .read = read_fits,
    .close = close_fits,
};
