/* The module for cameras' raw photos: the sensor's own samples, with nothing developed. */
#include "base/module.h"
#include "formats/camera_raw/sensor.h"
#include "formats/tiff/light.h"

#define CONVERT "convert it to a losslessly compressed DNG"

/* A decoder that read less than a byte for so many pixels has given up. */
#define MOST_PIXELS_A_BYTE 64

typedef struct {
    uint8_t *bytes;
    tr_libraw *library;
    tr_libraw_photo photo;
    tr_dng_layout dng;
    uint32_t fresh_shot; /* the one that is open and not yet unpacked, or UINT32_MAX */
    /* The selected frame, in LibRaw's memory. */
    const uint16_t *samples;
    size_t row_samples, pixel_samples;
} camera_state;

static bool check_status(int status, tr_error *error)
{
    if (status == LIBRAW_SUCCESS)
        return true;
    if (status == LIBRAW_UNSUFFICIENT_MEMORY)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    if (status == LIBRAW_FILE_UNSUPPORTED)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this raw photo is cut off, damaged, or of a kind that LibRaw %s does not "
                       "read; " CONVERT,
                       libraw_version());
    return tr_fail(error, TR_ERROR_INPUT, "this raw photo is cut off or damaged (%s)",
                   libraw_strerror(status));
}

static const char *unreadable_kind(const camera_state *camera)
{
    const libraw_iparams_t *image = &camera->photo.data->idata;
    if (camera->photo.is_float)
        return "holds floating-point samples; export it as a floating-point TIFF";
    if (camera->photo.is_lossy_dng)
        return "is a lossy DNG, which has lost the sensor's samples; measure the original";
    if (camera->photo.is_diagonal)
        return "has its rows at 45°; convert it to a linear DNG";
    if (!image->filters && image->colors > 1 && !(image->dng_version && image->colors == 3))
        return "was made from the mosaic in the camera, as an sRAW is; convert it to a linear DNG";
    if (camera->dng.is_scattered)
        return "is stored in planes, or in uncompressed pieces; " CONVERT;
    return NULL;
}

static bool open_shot(tr_reader *reader, uint32_t shot, tr_error *error)
{
    camera_state *camera = reader->state;
    camera->fresh_shot = UINT32_MAX;
    if (!check_status(tr_libraw_open(camera->library, shot, &camera->photo), error))
        return false;
    const tr_input copy = tr_input_from_memory(camera->bytes, reader->input.length);
    if (camera->photo.data->idata.dng_version && !tr_dng_read_layout(&copy, &camera->dng, error))
        return false;
    const char *kind = unreadable_kind(camera);
    if (kind)
        return tr_fail(error, TR_ERROR_INPUT, "this raw photo %s", kind);
    camera->fresh_shot = shot;
    return true;
}

static bool open_camera(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    camera_state *camera = reader->state;
    const uint64_t length = reader->input.length;
    if (length > INT32_MAX)
        return tr_fail(error, TR_ERROR_INPUT, "a raw photo of over 2 GiB is not read");
    camera->bytes = tr_alloc(length + 1, 1, error);
    if (!camera->bytes || !tr_input_read(&reader->input, 0, camera->bytes, length, error) ||
        !tr_progress_check(progress, error))
        return false;
    camera->library = tr_libraw_new(camera->bytes, length);
    if (!camera->library)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    if (!open_shot(reader, 0, error))
        return false;
    reader->frame_count = camera->photo.data->idata.raw_count;
    return true;
}

static bool unpack(tr_reader *reader, uint32_t shot, tr_error *error)
{
    camera_state *camera = reader->state;
    const tr_libraw_photo *photo = &camera->photo;
    const libraw_image_sizes_t *sizes = &photo->data->sizes;
    const uint64_t pixels = (uint64_t)sizes->raw_width * sizes->raw_height;
    if (!tr_frame_set_size(&reader->frame, sizes->raw_width, sizes->raw_height, 1, error) ||
        !tr_frame_check_expansion(&reader->frame, pixels, reader->input.length, MOST_PIXELS_A_BYTE,
                                  error))
        return false;
    camera->fresh_shot = UINT32_MAX;
    const int status = tr_libraw_unpack(camera->library, &camera->photo);
    if (photo->is_cut_off)
        return tr_fail(error, TR_ERROR_INPUT, "the file is cut off: it ends within its pixels");
    if (!check_status(status, error))
        return false;
    /* Two bytes are the marker by which it finds that a tile is no JPEG. */
    const bool stopped_early = photo->bytes_read < pixels / MOST_PIXELS_A_BYTE ||
                               (shot == 0 && photo->furthest_read <= camera->dng.last_start + 2);
    if (photo->is_corrupt || stopped_early)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this raw photo is damaged, or compressed in a way that LibRaw %s does not "
                       "read; " CONVERT,
                       libraw_version());
    return true;
}

/* The masked margins are left out, unless the samples are wanted as they are stored. */
static bool find_samples(tr_reader *reader, tr_error *error)
{
    camera_state *camera = reader->state;
    const libraw_rawdata_t *raw = &camera->photo.data->rawdata;
    const libraw_image_sizes_t *sizes = &camera->photo.data->sizes;
    camera->samples = raw->raw_image ? raw->raw_image : (const uint16_t *)raw->color4_image;
    camera->pixel_samples = raw->raw_image ? 1 : 4;
    camera->row_samples = sizes->raw_pitch / sizeof *camera->samples;
    if (!camera->samples || camera->row_samples < sizes->raw_width * camera->pixel_samples ||
        sizes->left_margin >= sizes->raw_width || sizes->top_margin >= sizes->raw_height)
        return tr_fail(error, TR_ERROR_INPUT, "this raw photo has an unknown layout; " CONVERT);
    uint32_t width = sizes->raw_width, height = sizes->raw_height;
    if (!reader->options.as_stored) {
        camera->samples +=
            sizes->top_margin * camera->row_samples + sizes->left_margin * camera->pixel_samples;
        width = TR_MIN(sizes->width, width - sizes->left_margin);
        height = TR_MIN(sizes->height, height - sizes->top_margin);
    }
    if (width < sizes->raw_width || height < sizes->raw_height)
        tr_image_info_add_note(&reader->frame.info, "margins of the %d×%d sensor left out",
                               sizes->raw_width, sizes->raw_height);
    reader->frame.band_rows = 1;
    return tr_frame_set_size(&reader->frame, width, height, raw->raw_image ? 1 : 3, error);
}

/* Enough for every sample, since a linearization table may lead past the file's own depth. */
static uint32_t bits_of(const camera_state *camera, const tr_image_info *info)
{
    const libraw_colordata_t *colour = &camera->photo.data->color;
    uint32_t all = TR_MIN(colour->maximum, UINT16_MAX);
    for (uint32_t y = 0; y < info->height; y++) {
        const uint16_t *row = camera->samples + y * camera->row_samples;
        for (size_t i = 0; i < info->width * camera->pixel_samples; i++)
            all |= row[i];
    }
    uint32_t bits = colour->raw_bps > 8 && colour->raw_bps <= 16 ? colour->raw_bps : 8;
    while (all >> bits)
        bits++;
    return bits;
}

/* Some black levels are measured in the margins, so even describing a frame unpacks it. */
static bool select_camera(tr_reader *reader, uint32_t shot, tr_error *error)
{
    camera_state *camera = reader->state;
    if ((camera->fresh_shot != shot && !open_shot(reader, shot, error)) ||
        !unpack(reader, shot, error) || !find_samples(reader, error))
        return false;
    tr_image_info *info = &reader->frame.info;
    tr_encoding_describe((tr_encoding){.bits = bits_of(camera, info)}, info);
    info->sample = TR_SAMPLE_U16;
    info->transfer.curve = TR_CURVE_NONE;
    if (reader->options.as_stored)
        return true;
    tr_camera_declare(&camera->photo, &camera->dng, &reader->frame);
    if (info->exposure.iso > 0)
        return true;
    /* LibRaw misses an ISO speed that is in the first directory, where TIFF/EP puts it. */
    tr_frame tagged = {0};
    const bool ok = tr_exif_declare(camera->bytes, reader->input.length, &tagged, error);
    info->exposure.iso = tagged.info.exposure.iso;
    return ok;
}

static bool read_camera(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    (void)error;
    const camera_state *camera = reader->state;
    const tr_image_info *info = &reader->frame.info;
    const size_t pixel = info->channels * sizeof *camera->samples;
    for (uint32_t y = 0; y < rows->count; y++)
        tr_copy_strided(
            rows->pixels + y * tr_row_bytes(info), pixel,
            (const uint8_t *)(camera->samples + (rows->first + y) * camera->row_samples),
            camera->pixel_samples * sizeof *camera->samples, info->width, pixel);
    return true;
}

static void add_text(tr_table *header, const char *key, const char *text, size_t size)
{
    if (text[0])
        tr_header_add_bytes(header, key, strlen(key), text, size);
}

/* Leaves out what is unknown, which is all zeros. */
static void add_numbers(tr_table *header, const char *key, const double *numbers, size_t count)
{
    if (numbers[0] != 0)
        tr_header_add_numbers(header, key, numbers, count);
}

static bool header_camera(tr_reader *reader, tr_table *header, tr_error *error)
{
    (void)error;
    const camera_state *camera = reader->state;
    const libraw_data_t *data = camera->photo.data;
    const tr_exposure exposure = tr_camera_exposure(&camera->photo);
    const tr_sensor sensor = tr_camera_sensor(&camera->photo, &camera->dng);
    add_text(header, "Make", data->idata.make, sizeof data->idata.make);
    add_text(header, "Model", data->idata.model, sizeof data->idata.model);
    add_text(header, "Software", data->idata.software, sizeof data->idata.software);
    add_text(header, "LensModel", data->lens.Lens, sizeof data->lens.Lens);
    add_text(header, "ImageDescription", data->other.desc, sizeof data->other.desc);
    add_numbers(header, "ExposureTime", &exposure.time_s, 1);
    add_numbers(header, "FNumber", &exposure.f_number, 1);
    add_numbers(header, "ISO", &exposure.iso, 1);
    add_numbers(header, "FocalLength", &(double){data->other.focal_len}, 1);
    tr_header_add_numbers(header, "BlackLevel", sensor.black, 4);
    add_numbers(header, "WhiteLevel", &sensor.white, 1);
    add_numbers(header, "AsShotGains", sensor.as_shot_gains, 3);
    add_numbers(header, "DaylightGains", sensor.daylight_gains, 3);
    double matrix[9];
    memcpy(matrix, sensor.to_srgb, sizeof matrix);
    add_numbers(header, "CameraToSRGB", matrix, TR_COUNT(matrix));
    return true;
}

static void close_camera(tr_reader *reader)
{
    camera_state *camera = reader->state;
    tr_libraw_free(camera->library);
    tr_module_free(camera->bytes);
}

static const tr_format format = {
    .name = "camera-raw",
    .state_size = sizeof(camera_state),
    .open = open_camera,
    .select = select_camera,
    .read = read_camera,
    .header = header_camera,
    .close = close_camera,
};

TR_MODULE(&format);
