#include "sources/cameras/camera_format.h"

#include "base/clock.h"
#include "base/number.h"
#include "formats/common/colour.h"

typedef struct {
    tr_camera *camera; /* NULL if the frames are there already */
    tr_camera_place place;
    tr_camera_frame *taken;
    uint32_t taken_count;
    tr_camera_frame *shared[TR_CAMERA_HISTORY];
    uint32_t shared_count;
    const tr_camera_frame *frame;
} camera_reader;

static bool take_frame(camera_reader *self, tr_progress *progress, tr_error *error)
{
    tr_camera_frame_unref(self->taken);
    self->taken_count++;
    tr_camera_next(self->camera, &self->place, progress, &self->taken, error);
    return (self->frame = self->taken) != NULL;
}

static bool list_shared(tr_reader *reader, tr_error *error)
{
    const camera_reader *self = reader->state;
    if ((reader->frame_count = self->shared_count) == 0)
        return tr_fail(error, TR_ERROR_IO, "it has sent no frame yet");
    if (self->shared_count == 1)
        return true;
    if (!tr_axes_list_positions(&reader->axes, self->shared_count, error))
        return false;
    for (uint32_t i = 0; i < self->shared_count; i++) {
        const int64_t since_us =
            (self->shared[i]->buffer.time_ns - self->shared[0]->buffer.time_ns) / 1000;
        reader->axes.positions[i] =
            (tr_position){.has_time = true, .time_s = (double)since_us / 1e6};
    }
    return true;
}

static bool open_camera(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    camera_reader *self = reader->state;
    if (!tr_is_camera(reader->path)) {
        self->frame = (const tr_camera_frame *)reader->input.bytes;
        return true;
    }
    if (tr_camera_shared_frames(reader->path, self->shared, &self->shared_count))
        return list_shared(reader, error);
    reader->frame_count = TR_MAX(reader->options.camera.frame_count, 1);
    self->camera =
        tr_camera_open(reader->path, &reader->options.camera, reader->frame_count > 1, error);
    return self->camera && take_frame(self, progress, error);
}

static void warn_of_state(const tr_camera_state *state, tr_frame *frame)
{
    if (state->auto_exposure)
        tr_image_info_warn(&frame->info,
                           "the camera's automatic exposure is on, so values do not follow the "
                           "light; set an exposure");
    if (state->exposure_is_cut)
        tr_image_info_warn(&frame->info,
                           "the exposure is longer than the time between frames, so the camera may "
                           "cut it short; lower the frame rate");
    if (state->auto_gain)
        tr_image_info_warn(&frame->info,
                           "the camera's automatic gain is on, so values do not follow the "
                           "light; set a gain");
    if (state->auto_white_balance)
        tr_image_info_warn(&frame->info,
                           "the camera's automatic white balance is on, so values change with "
                           "the scene; set an exposure, which turns it off");
    if (state->has_gamma)
        tr_image_info_warn(&frame->info,
                           "the camera applies a gamma curve, so values are not proportional to "
                           "the light, and widths and ratios are wrong");
}

static void note_state(const tr_camera_frame *from, tr_image_info *info)
{
    const tr_camera_state *state = &from->state;
    char digits[TR_NUMBER_SIZE];
    tr_image_info_add_note(info, "%s%s",
                           tr_pixel_format_is_yuv(from->buffer.format) ? "the luma of " : "",
                           from->buffer.format->name);
    if (state->is_narrow_range)
        tr_declare_narrow_range("narrow range", info);
    if (info->exposure.time_s > 0)
        tr_image_info_add_note(info, "exposure %s ms",
                               tr_format_double(round(state->exposure_s * 1e9) / 1e6, digits));
    if (!state->auto_gain && !isnan(state->gain))
        tr_image_info_add_note(info, "gain %s%s",
                               tr_format_double(round(state->gain * 1e3) / 1e3, digits),
                               state->gain_is_db ? " dB" : "");
}

static bool select_frame(tr_reader *reader, uint32_t index, tr_error *error)
{
    camera_reader *self = reader->state;
    if (self->camera && index + 1 < self->taken_count)
        return tr_fail(error, TR_ERROR_INPUT,
                       "a camera's frames can be read only once; record them as a stack first");
    while (self->camera && self->taken_count <= index && take_frame(self, NULL, error)) {
    }
    if (self->shared_count > 0)
        self->frame = self->shared[index];
    if (!self->frame)
        return tr_fail(error, TR_ERROR_IO, "its frames have stopped coming");
    const tr_camera_state *state = &self->frame->state;
    const tr_camera_buffer *buffer = &self->frame->buffer;
    tr_frame *frame = &reader->frame;
    if (!tr_frame_set_size(frame, buffer->width, buffer->height,
                           buffer->format->packing == TR_PACKING_RGB ? 3 : 1, error))
        return false;
    frame->band_rows = 1;
    frame->info.sample = buffer->format->bits > 8 ? TR_SAMPLE_U16 : TR_SAMPLE_U8;
    frame->info.bits = buffer->format->bits;
    frame->info.full_scale = ldexp(1, (int)buffer->format->bits) - 1;
    frame->info.whole_numbers = true;
    frame->info.mosaic = buffer->format->mosaic;
    if (!state->has_gamma && !tr_pixel_format_is_yuv(buffer->format))
        frame->info.transfer.curve = TR_CURVE_NONE;
    if (!state->auto_exposure && !state->exposure_is_cut && state->exposure_s > 0)
        frame->info.exposure.time_s = state->exposure_s;
    note_state(self->frame, &frame->info);
    warn_of_state(state, frame);
    return true;
}

static bool read_rows(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    (void)error;
    const tr_camera_buffer *buffer = &((const camera_reader *)reader->state)->frame->buffer;
    const size_t row_bytes = tr_row_bytes(&reader->frame.info);
    for (uint64_t i = 0; i < rows->count; i++) {
        const uint64_t y = rows->first + i;
        tr_unpack_pixels(buffer->format, buffer->bytes + y * buffer->row_bytes,
                         buffer->row_bytes ? 0 : y * buffer->width, buffer->width,
                         rows->pixels + i * row_bytes);
    }
    return true;
}

static bool list_header(tr_reader *reader, tr_table *header, tr_error *error)
{
    (void)error;
    const tr_camera_frame *frame = ((const camera_reader *)reader->state)->frame;
    char time[TR_TIME_SIZE];
    tr_header_add(header, "Model", frame->state.model);
    tr_header_add(header, "PixelFormat", frame->buffer.format->name);
    tr_header_add(header, "Time", tr_format_time(frame->buffer.time_ns, time));
    const char *const keys[] = {"ExposureSeconds", "Gain", "FramesPerSecond"};
    const double numbers[] = {frame->state.exposure_is_cut ? NAN : frame->state.exposure_s,
                              frame->state.gain, frame->state.rate};
    for (size_t i = 0; i < TR_COUNT(keys); i++)
        if (!isnan(numbers[i]))
            tr_header_add_numbers(header, keys[i], &numbers[i], 1);
    return true;
}

static void close_camera(tr_reader *reader)
{
    camera_reader *self = reader->state;
    tr_camera_frame_unref(self->taken);
    for (uint32_t i = 0; i < self->shared_count; i++)
        tr_camera_frame_unref(self->shared[i]);
    tr_camera_unref(self->camera);
}

const tr_format tr_format_camera = {.name = "camera",
                                    .state_size = sizeof(camera_reader),
                                    .open = open_camera,
                                    .select = select_frame,
                                    .read = read_rows,
                                    .header = list_header,
                                    .close = close_camera};
