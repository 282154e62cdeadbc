/* Stands in for /dev/video0, and keeps the rules of V4L2 that a careless caller would break. It is
 * plugged in while the file that WEBCAM_FRAME names is there, and every frame is that file's bytes.
 * WEBCAM is "FOURCC WIDTH HEIGHT BYTES_PER_LINE", and then " TV" for interlaced frames of narrow
 * range. Frame 2 of every five is lost, and frame 4 is damaged. Its gain is another whenever it is
 * opened, and is added to the first byte with WEBCAM_GAINS. /dev/video1 is its device for metadata.
 */
#include "sources/cameras/v4l2.h"

#include <assert.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    VIDEO = 1000,
    METADATA,
    PERIOD_US = 10000,
    BUFFERS = 3, /* fewer than were asked for, as a driver may give */
    BUFFER_BYTES = 1 << 17,
};

static struct {
    struct v4l2_pix_format layout;
    struct v4l2_fract period;
    int32_t exposure_mode, exposure, gain;
    bool has_buffers, streaming, queued[BUFFERS], gone;
    uint32_t sequence, mapped;
    uint8_t bytes[BUFFERS][BUFFER_BYTES];
} device;

static int fail(int code)
{
    errno = code;
    return -1;
}

static int open_device(const char *path)
{
    const char *frame = getenv("WEBCAM_FRAME");
    char *numbers = getenv("WEBCAM");
    if (!frame || !numbers || access(frame, F_OK) != 0)
        return fail(ENOENT);
    if (strcmp(path, "/dev/video0") != 0)
        return strcmp(path, "/dev/video1") == 0 ? METADATA : fail(ENOENT);
    memset(&device, 0, sizeof device);
    memcpy(&device.layout.pixelformat, numbers, 4);
    device.layout.width = (uint32_t)strtoul(numbers + 4, &numbers, 10);
    device.layout.height = (uint32_t)strtoul(numbers, &numbers, 10);
    device.layout.bytesperline = (uint32_t)strtoul(numbers, &numbers, 10);
    device.layout.field = V4L2_FIELD_NONE;
    if (*numbers) {
        device.layout.field = V4L2_FIELD_INTERLACED_TB;
        device.layout.priv = V4L2_PIX_FMT_PRIV_MAGIC;
        device.layout.quantization = V4L2_QUANTIZATION_LIM_RANGE;
    }
    device.period = (struct v4l2_fract){1, 30};
    device.layout.colorspace = V4L2_COLORSPACE_SRGB;
    device.exposure_mode = V4L2_EXPOSURE_APERTURE_PRIORITY;
    device.exposure = 156;
    static int32_t openings;
    device.gain = ++openings;
    return VIDEO;
}

static int control(unsigned long request, struct v4l2_control *asked)
{
    int32_t *value = asked->id == V4L2_CID_EXPOSURE_AUTO       ? &device.exposure_mode
                     : asked->id == V4L2_CID_EXPOSURE_ABSOLUTE ? &device.exposure
                     : asked->id == V4L2_CID_GAIN              ? &device.gain
                                                               : NULL;
    if (!value)
        return fail(EINVAL);
    if (request == VIDIOC_G_CTRL)
        asked->value = *value;
    else if (value == &device.exposure && device.exposure_mode != V4L2_EXPOSURE_MANUAL)
        return fail(EACCES);
    else
        *value = asked->value;
    return 0;
}

static int dequeue(struct v4l2_buffer *buffer)
{
    assert(device.streaming);
    FILE *file = fopen(getenv("WEBCAM_FRAME"), "rbe");
    if ((device.gone = !file))
        return fail(ENODEV);
    buffer->index = device.sequence % BUFFERS;
    assert(device.queued[buffer->index]);
    device.queued[buffer->index] = false;
    buffer->bytesused = (uint32_t)fread(device.bytes[buffer->index], 1, BUFFER_BYTES, file);
    fclose(file);
    if (getenv("WEBCAM_GAINS"))
        device.bytes[buffer->index][0] += (uint8_t)device.gain;
    device.sequence += device.sequence % 5 == 2;
    buffer->sequence = device.sequence++;
    buffer->flags = buffer->sequence % 5 == 4 ? V4L2_BUF_FLAG_ERROR : 0;
    if (buffer->flags)
        memset(device.bytes[buffer->index], 1, BUFFER_BYTES);
    return 0;
}

static int exchange(unsigned long request, struct v4l2_buffer *buffer)
{
    if (!device.has_buffers || buffer->type != V4L2_BUF_TYPE_VIDEO_CAPTURE ||
        buffer->memory != V4L2_MEMORY_MMAP || buffer->index >= BUFFERS)
        return fail(EINVAL);
    if (request == VIDIOC_DQBUF)
        return dequeue(buffer);
    assert(!device.queued[buffer->index]);
    device.queued[buffer->index] = request == VIDIOC_QBUF;
    buffer->length = BUFFER_BYTES;
    buffer->m.offset = buffer->index * BUFFER_BYTES;
    return 0;
}

static int control_device(int descriptor, unsigned long request, void *argument)
{
    if (device.gone)
        return fail(ENODEV);
    switch (request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument = (struct v4l2_capability){
            .card = "=Mock, HD",
            .bus_info = "usb-1",
            .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_DEVICE_CAPS,
            .device_caps = V4L2_CAP_STREAMING |
                           (descriptor == VIDEO ? V4L2_CAP_VIDEO_CAPTURE : V4L2_CAP_META_CAPTURE)};
        return 0;
    case VIDIOC_ENUM_FMT: {
        struct v4l2_fmtdesc *offered = argument;
        offered->pixelformat = offered->index ? device.layout.pixelformat : V4L2_PIX_FMT_MJPEG;
        return offered->index < 2 ? 0 : fail(EINVAL);
    }
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
        ((struct v4l2_format *)argument)->fmt.pix = device.layout;
        return request == VIDIOC_S_FMT && device.has_buffers ? fail(EBUSY) : 0;
    case VIDIOC_S_PARM:
        device.period = ((struct v4l2_streamparm *)argument)->parm.capture.timeperframe;
        return 0;
    case VIDIOC_G_PARM:
        ((struct v4l2_streamparm *)argument)->parm.capture = (struct v4l2_captureparm){
            .capability = V4L2_CAP_TIMEPERFRAME, .timeperframe = device.period};
        return 0;
    case VIDIOC_QUERYCTRL:
        ((struct v4l2_queryctrl *)argument)->maximum = 5000;
        return 0;
    case VIDIOC_G_CTRL:
    case VIDIOC_S_CTRL:
        return control(request, argument);
    case VIDIOC_REQBUFS: {
        struct v4l2_requestbuffers *asked = argument;
        assert(device.mapped == 0 && !device.streaming);
        device.has_buffers = asked->count > 0;
        asked->count = device.has_buffers ? BUFFERS : 0;
        return 0;
    }
    case VIDIOC_QUERYBUF:
    case VIDIOC_QBUF:
    case VIDIOC_DQBUF:
        return exchange(request, argument);
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        device.streaming = request == VIDIOC_STREAMON;
        if (!device.streaming)
            memset(device.queued, 0, sizeof device.queued);
        return 0;
    default:
        return fail(ENOTTY);
    }
}

static void *map(void *address, size_t length, int protection, int flags, int descriptor,
                 off_t offset)
{
    (void)address, (void)protection, (void)flags;
    assert(descriptor == VIDEO && length == BUFFER_BYTES);
    device.mapped++;
    return device.bytes[offset / BUFFER_BYTES];
}

static int unmap(void *address, size_t length)
{
    assert(address && length == BUFFER_BYTES);
    device.mapped--;
    return 0;
}

static int wait_for_frame(struct pollfd *waited, nfds_t count, int timeout_ms)
{
    assert(count == 1 && timeout_ms > 0);
    usleep(PERIOD_US);
    waited->revents = POLLIN;
    return 1;
}

static int close_device(int descriptor)
{
    assert(descriptor == METADATA || device.mapped == 0);
    return 0;
}

__attribute__((constructor)) static void plug_in(void)
{
    tr_v4l2 =
        (tr_v4l2_system){open_device, control_device, map, unmap, wait_for_frame, close_device};
}
