#include "sources/cameras/v4l2.h"

#include "base/clock.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_DEVICES 256 /* the kernel's own limit */
#define BUFFERS 8
#define EXPOSURE_UNIT_MS 0.1
#define LINEAR_GAMMA 100 /* USB cameras count gamma in hundredths */
#define CAPTURE V4L2_BUF_TYPE_VIDEO_CAPTURE

typedef struct {
    int descriptor;
    struct v4l2_capability capability;
    struct v4l2_pix_format layout;
    struct {
        uint8_t *bytes;
        size_t length;
    } mapped[VIDEO_MAX_FRAME];
    uint32_t mapped_count;
    bool is_lent; /* buffer number `lent` is with the caller, and not in the driver's queue */
    uint32_t lent;
    bool has_sequence;
    uint32_t sequence; /* of the last frame given */
} webcam;

static int open_device(const char *path)
{
    errno = ENOENT;
    return tr_only_simulated_camera() ? -1 : open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static int control_device(int descriptor, unsigned long request, void *argument)
{
    return ioctl(descriptor, request, argument);
}

tr_v4l2_system tr_v4l2 = {open_device, control_device, mmap, munmap, poll, close};

static bool ask(const webcam *self, unsigned long request, void *argument)
{
    int status;
    while ((status = tr_v4l2.ioctl(self->descriptor, request, argument)) < 0 && errno == EINTR) {
    }
    return status >= 0;
}

static bool fail_to(const char *action, tr_error *error)
{
    if (errno == EBUSY)
        return tr_fail(error, TR_ERROR_IO, "another program is using it");
    if (errno == ENODEV)
        return tr_fail(error, TR_ERROR_IO, "it has been unplugged");
    return tr_fail_errno(error, action);
}

static void close_webcam(void *camera)
{
    tr_v4l2.close(((webcam *)camera)->descriptor);
    free(camera);
}

/* A USB camera has a second device for its metadata, so it is the device's own word that counts. */
static bool can_capture(const struct v4l2_capability *capability)
{
    const uint32_t needed = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    const bool has_own = capability->capabilities & V4L2_CAP_DEVICE_CAPS;
    return ((has_own ? capability->device_caps : capability->capabilities) & needed) == needed;
}

static void *open_webcam(const char *id, tr_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", id[0] == '/' ? "" : "/dev/", id);
    webcam *self = tr_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    if ((self->descriptor = tr_v4l2.open(path)) < 0) {
        if (errno == ENOENT)
            tr_error_set(error, TR_ERROR_IO, "no such camera is plugged in");
        else
            fail_to("cannot open it", error);
        free(self);
        return NULL;
    }
    if (ask(self, VIDIOC_QUERYCAP, &self->capability) && can_capture(&self->capability))
        return self;
    tr_error_set(error, TR_ERROR_IO, "this device does not capture video");
    close_webcam(self);
    return NULL;
}

static void list_webcams(tr_table *cameras)
{
    for (uint32_t number = 0; number < MOST_DEVICES; number++) {
        char id[16];
        snprintf(id, sizeof id, "video%u", number);
        tr_error unused;
        webcam *found = open_webcam(id, &unused);
        if (!found)
            continue;
        const char *cells[] = {id,   NULL,   (const char *)found->capability.card,
                               NULL, "V4L2", (const char *)found->capability.bus_info};
        for (size_t i = 0; i < TR_COUNT(cells); i++)
            tr_table_add(cameras, tr_cell_text(cells[i]));
        close_webcam(found);
    }
}

static const tr_pixel_format *choose_format(const webcam *self, const char *name, tr_error *error)
{
    const tr_pixel_format *chosen = NULL;
    char names[256] = "";
    for (struct v4l2_fmtdesc offered = {.type = CAPTURE}; ask(self, VIDIOC_ENUM_FMT, &offered);
         offered.index++) {
        const tr_pixel_format *format = tr_pixel_format_of_fourcc(offered.pixelformat);
        const size_t used = strlen(names);
        if (format)
            snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", format->name);
        if (!name[0] || format == tr_pixel_format_named(name))
            chosen = tr_pixel_format_better(chosen, format);
    }
    if (!names[0])
        tr_error_set(error, TR_ERROR_INPUT,
                     "it gives only compressed or unknown pixel formats, which are not measured");
    else if (!chosen)
        tr_error_set(error, TR_ERROR_INPUT, "it has no pixel format %s, only %s", name, names);
    return chosen;
}

/* A driver does not refuse a size or a format, but puts the nearest one in its place. */
static bool set_layout(webcam *self, const tr_camera_settings *settings, tr_error *error)
{
    struct v4l2_format format = {.type = CAPTURE};
    if (!ask(self, VIDIOC_G_FMT, &format))
        return fail_to("cannot read its format", error);
    const tr_pixel_format *chosen = choose_format(self, settings->format, error);
    if (!chosen)
        return false;
    struct v4l2_pix_format *layout = &format.fmt.pix;
    *layout =
        (struct v4l2_pix_format){.width = settings->width ? settings->width : layout->width,
                                 .height = settings->width ? settings->height : layout->height,
                                 .pixelformat = chosen->fourcc,
                                 .field = V4L2_FIELD_NONE,
                                 .priv = V4L2_PIX_FMT_PRIV_MAGIC};
    if (!ask(self, VIDIOC_S_FMT, &format))
        return fail_to("cannot set its format", error);
    self->layout = *layout;
    if (layout->pixelformat != chosen->fourcc)
        return tr_fail(error, TR_ERROR_INPUT, "it will not give %s", chosen->name);
    if (layout->field != V4L2_FIELD_NONE && !V4L2_FIELD_IS_INTERLACED(layout->field))
        return tr_fail(error, TR_ERROR_INPUT, "it gives interlaced fields, and not whole frames");
    return !settings->width ||
           (layout->width == settings->width && layout->height == settings->height) ||
           tr_fail(error, TR_ERROR_INPUT, "it has no size %ux%u; the nearest is %ux%u",
                   settings->width, settings->height, layout->width, layout->height);
}

/* NaN if the camera has no such control. */
static double get_control(const webcam *self, uint32_t id)
{
    struct v4l2_control control = {.id = id};
    return ask(self, VIDIOC_G_CTRL, &control) ? (double)control.value : NAN;
}

/* A camera that lacks the control has nothing to turn off, and the state tells of one that stays
 * on. */
static void turn_off(const webcam *self, uint32_t id, int32_t off)
{
    ask(self, VIDIOC_S_CTRL, &(struct v4l2_control){id, off});
}

/* `step` is what 1 of the control is in `unit`. */
static bool set_control(const webcam *self, uint32_t id, const char *name, double value,
                        double step, const char *unit, tr_error *error)
{
    struct v4l2_queryctrl bounds = {.id = id};
    if (!ask(self, VIDIOC_QUERYCTRL, &bounds) || bounds.flags & V4L2_CTRL_FLAG_DISABLED)
        return tr_fail(error, TR_ERROR_INPUT, "its %s cannot be set", name);
    return tr_check_camera_setting(name, value, bounds.minimum * step, bounds.maximum * step, unit,
                                   error) &&
           (ask(self, VIDIOC_S_CTRL, &(struct v4l2_control){id, (int32_t)lround(value / step)}) ||
            tr_fail(error, TR_ERROR_INPUT, "its %s cannot be set: %s", name, strerror(errno)));
}

static bool set_controls(const webcam *self, const tr_camera_settings *settings, tr_error *error)
{
    if (settings->exposure_s > 0) {
        turn_off(self, V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL);
        turn_off(self, V4L2_CID_AUTO_WHITE_BALANCE, false);
        if (!set_control(self, V4L2_CID_EXPOSURE_ABSOLUTE, "exposure", settings->exposure_s * 1e3,
                         EXPOSURE_UNIT_MS, " ms", error))
            return false;
    }
    if (!settings->has_gain)
        return true;
    turn_off(self, V4L2_CID_AUTOGAIN, false);
    return set_control(self, V4L2_CID_GAIN, "gain", settings->gain, 1, "", error);
}

/* The driver takes the nearest rate that it has. */
static bool set_rate(const webcam *self, double wanted, double *rate, tr_error *error)
{
    struct v4l2_streamparm parameters = {.type = CAPTURE};
    struct v4l2_fract *period = &parameters.parm.capture.timeperframe;
    const bool has_rate = ask(self, VIDIOC_G_PARM, &parameters) &&
                          parameters.parm.capture.capability & V4L2_CAP_TIMEPERFRAME;
    if (wanted > 0) {
        *period = (struct v4l2_fract){1000, (uint32_t)lround(wanted * 1000)};
        if (!has_rate || !ask(self, VIDIOC_S_PARM, &parameters))
            return tr_fail(error, TR_ERROR_INPUT, "its frame rate cannot be set");
    }
    *rate = has_rate && period->numerator ? (double)period->denominator / period->numerator : NAN;
    return true;
}

static void read_state(const webcam *self, tr_camera_state *state)
{
    const struct v4l2_pix_format *layout = &self->layout;
    const bool extended = layout->priv == V4L2_PIX_FMT_PRIV_MAGIC;
    const tr_pixel_format *format = tr_pixel_format_of_fourcc(layout->pixelformat);
    const bool is_yuv = tr_pixel_format_is_yuv(format);
    uint32_t transfer = extended ? layout->xfer_func : V4L2_XFER_FUNC_DEFAULT;
    if (transfer == V4L2_XFER_FUNC_DEFAULT)
        transfer = V4L2_MAP_XFER_FUNC_DEFAULT(layout->colorspace);
    uint32_t range = extended ? layout->quantization : V4L2_QUANTIZATION_DEFAULT;
    if (range == V4L2_QUANTIZATION_DEFAULT)
        range = V4L2_MAP_QUANTIZATION_DEFAULT(!is_yuv, layout->colorspace, layout->ycbcr_enc);
    const double mode = get_control(self, V4L2_CID_EXPOSURE_AUTO);
    const double gamma = get_control(self, V4L2_CID_GAMMA);

    snprintf(state->model, sizeof state->model, "%s", (const char *)self->capability.card);
    state->format = format;
    state->width = layout->width;
    state->height = layout->height;
    state->exposure_s = get_control(self, V4L2_CID_EXPOSURE_ABSOLUTE) * EXPOSURE_UNIT_MS / 1e3;
    state->gain = get_control(self, V4L2_CID_GAIN);
    state->auto_exposure = !isnan(mode) && mode != V4L2_EXPOSURE_MANUAL;
    /* V4L2 limits the exposure to the time between frames, whatever the control says. */
    state->exposure_is_cut = !state->auto_exposure && state->exposure_s * state->rate > 1.01;
    state->auto_gain = get_control(self, V4L2_CID_AUTOGAIN) > 0;
    state->auto_white_balance = get_control(self, V4L2_CID_AUTO_WHITE_BALANCE) > 0;
    /* Drivers call a sensor's own samples sRGB too, so for those only the control tells. */
    const bool is_developed = is_yuv || format->packing == TR_PACKING_RGB;
    state->has_gamma = (!isnan(gamma) && gamma != LINEAR_GAMMA) ||
                       (is_developed && transfer != V4L2_XFER_FUNC_NONE);
    state->is_narrow_range = is_developed && range == V4L2_QUANTIZATION_LIM_RANGE;
}

static struct v4l2_buffer buffer_number(uint32_t index)
{
    return (struct v4l2_buffer){.index = index, .type = CAPTURE, .memory = V4L2_MEMORY_MMAP};
}

static bool queue_buffer(const webcam *self, uint32_t index, tr_error *error)
{
    struct v4l2_buffer buffer = buffer_number(index);
    return ask(self, VIDIOC_QBUF, &buffer) || fail_to("cannot give it a buffer", error);
}

static bool map_buffers(webcam *self, tr_error *error)
{
    struct v4l2_requestbuffers request = {
        .count = BUFFERS, .type = CAPTURE, .memory = V4L2_MEMORY_MMAP};
    if (!ask(self, VIDIOC_REQBUFS, &request))
        return fail_to("cannot get its buffers", error);
    for (uint32_t i = 0; i < TR_MIN(request.count, TR_COUNT(self->mapped)); i++) {
        struct v4l2_buffer buffer = buffer_number(i);
        void *bytes = ask(self, VIDIOC_QUERYBUF, &buffer)
                          ? tr_v4l2.mmap(NULL, buffer.length, PROT_READ | PROT_WRITE, MAP_SHARED,
                                         self->descriptor, buffer.m.offset)
                          : MAP_FAILED;
        if (bytes == MAP_FAILED)
            return fail_to("cannot map its buffers", error);
        self->mapped[i].bytes = bytes;
        self->mapped[i].length = buffer.length;
        self->mapped_count++;
        if (!queue_buffer(self, i, error))
            return false;
    }
    return true;
}

static bool start_webcam(void *camera, const tr_camera_settings *settings, tr_camera_state *state,
                         tr_error *error)
{
    webcam *self = camera;
    if (!set_layout(self, settings, error) ||
        !set_rate(self, settings->rate, &state->rate, error) ||
        !set_controls(self, settings, error) || !map_buffers(self, error))
        return false;
    if (!ask(self, VIDIOC_STREAMON, &(int){CAPTURE}))
        return fail_to("cannot start it", error);
    /* Some cameras change their controls as they start. */
    read_state(self, state);
    return true;
}

static void stop_webcam(void *camera)
{
    webcam *self = camera;
    ask(self, VIDIOC_STREAMOFF, &(int){CAPTURE});
    for (uint32_t i = 0; i < self->mapped_count; i++)
        tr_v4l2.munmap(self->mapped[i].bytes, self->mapped[i].length);
    /* The format cannot be set again while the driver has buffers. */
    ask(self, VIDIOC_REQBUFS,
        &(struct v4l2_requestbuffers){.type = CAPTURE, .memory = V4L2_MEMORY_MMAP});
    self->mapped_count = 0;
    self->is_lent = self->has_sequence = false;
}

static int64_t time_of(const struct v4l2_buffer *buffer)
{
    const double stamp_ms =
        (double)buffer->timestamp.tv_sec * 1e3 + (double)buffer->timestamp.tv_usec / 1e3;
    const bool monotonic =
        (buffer->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    const double age_ms = monotonic && stamp_ms > 0 ? tr_clock_ms() - stamp_ms : 0;
    return tr_time_now_ns() - (int64_t)(age_ms * 1e6);
}

static bool grab_frame(void *camera, uint32_t timeout_ms, tr_camera_buffer *frame, tr_error *error)
{
    webcam *self = camera;
    if (self->is_lent && !queue_buffer(self, self->lent, error))
        return false;
    struct pollfd waited = {.fd = self->descriptor, .events = POLLIN};
    tr_v4l2.poll(&waited, 1, (int)timeout_ms);
    struct v4l2_buffer buffer = buffer_number(0);
    self->is_lent = ask(self, VIDIOC_DQBUF, &buffer);
    if (!self->is_lent)
        return (errno == EAGAIN && !(waited.revents & (POLLERR | POLLHUP))) ||
               fail_to("cannot read a frame", error);
    self->lent = buffer.index;
    const tr_pixel_format *format = tr_pixel_format_of_fourcc(self->layout.pixelformat);
    /* A damaged frame leaves a gap in the numbers, and so is counted with the next one. */
    if (buffer.flags & V4L2_BUF_FLAG_ERROR || buffer.index >= self->mapped_count)
        return true;
    const uint32_t step = self->has_sequence ? buffer.sequence - self->sequence : 1;
    *frame = (tr_camera_buffer){
        .format = format,
        .width = self->layout.width,
        .height = self->layout.height,
        .row_bytes = TR_MAX(self->layout.bytesperline, tr_packed_bytes(format, self->layout.width)),
        .bytes = self->mapped[buffer.index].bytes,
        .length = TR_MIN(buffer.bytesused, self->mapped[buffer.index].length),
        .missed = step > 0 && step <= INT32_MAX ? step - 1 : 0,
        .time_ns = time_of(&buffer)};
    self->sequence = buffer.sequence;
    self->has_sequence = true;
    return true;
}

const tr_camera_driver tr_v4l2_driver = {list_webcams, open_webcam, start_webcam,
                                         grab_frame,   stop_webcam, close_webcam};
