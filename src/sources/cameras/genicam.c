/* The module for GenICam cameras, on GigE Vision and USB3 Vision, through Aravis. */
#include "base/clock.h"
#include "base/memory.h"
#include "base/module.h"
#include "sources/cameras/driver.h"

#include <arv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#define BUFFERED_BYTES (64U << 20)
#define LEAST_BUFFERS 4U
#define MOST_BUFFERS 64U
#define PROBE_MS 1000

typedef struct {
    ArvCamera *camera;
    ArvStream *stream;
    ArvBuffer *lent;
    bool has_id;
    uint64_t id;        /* of the last frame given */
    uint64_t underruns; /* until then */
    double heard_ms;    /* when the camera last gave a sign of life */
    atomic_bool lost_control;
} genicam;

/* Aravis has one list of devices, whose strings go when it is made again. */
static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;

/* This comes before any other call, since those may search the network and the USB buses. */
static void choose_interfaces(void)
{
    if (!tr_only_simulated_camera())
        return;
    arv_disable_interface("GigEVision");
    arv_disable_interface("USB3Vision");
    arv_enable_interface("Fake");
}

static void list_cameras(tr_table *cameras)
{
    static const char *(*const columns[])(unsigned int) = {
        arv_get_device_id,         arv_get_device_vendor,   arv_get_device_model,
        arv_get_device_serial_nbr, arv_get_device_protocol, arv_get_device_address};
    pthread_mutex_lock(&listing);
    choose_interfaces();
    arv_update_device_list();
    for (unsigned int device = 0; device < arv_get_n_devices(); device++)
        for (size_t i = 0; i < TR_COUNT(columns); i++)
            tr_table_add(cameras, tr_cell_text(columns[i](device)));
    pthread_mutex_unlock(&listing);
}

/* True unless there is a failure, which it then frees. */
static bool check(GError **failure, tr_error_kind kind, const char *action, tr_error *error)
{
    if (!*failure)
        return true;
    tr_error_set(error, kind, "%s: %s", action, (*failure)->message);
    g_clear_error(failure);
    return false;
}

/* The simulated camera is made directly, so that asking for it never starts a search. */
static ArvCamera *find_camera(const char *id, GError **failure)
{
    choose_interfaces();
    if (strcmp(id, TR_SIMULATED_CAMERA) != 0)
        return tr_only_simulated_camera() ? NULL : arv_camera_new(id, failure);
    g_autoptr(ArvDevice) device = arv_fake_device_new("1", failure);
    return device ? arv_camera_new_with_device(device, failure) : NULL;
}

/* Aravis calls this from the thread that keeps a GigE camera's heartbeat. */
static void note_lost_control(genicam *self)
{
    self->lost_control = true;
}

static void *open_camera(const char *id, tr_error *error)
{
    g_autoptr(GError) failure = NULL;
    pthread_mutex_lock(&listing);
    g_autoptr(ArvCamera) camera = find_camera(id, &failure);
    pthread_mutex_unlock(&listing);
    if (!camera &&
        (!failure || g_error_matches(failure, ARV_DEVICE_ERROR, ARV_DEVICE_ERROR_NOT_FOUND))) {
        tr_error_set(error, TR_ERROR_IO, "no such camera was found");
        return NULL;
    }
    genicam *self = check(&failure, TR_ERROR_IO, "cannot open it", error)
                        ? tr_alloc(1, sizeof *self, error)
                        : NULL;
    if (!self)
        return NULL;
    self->camera = g_steal_pointer(&camera);
    g_signal_connect_swapped(arv_camera_get_device(self->camera), "control-lost",
                             G_CALLBACK(note_lost_control), self);
    return self;
}

static void close_camera(void *camera)
{
    g_object_unref(((genicam *)camera)->camera);
    tr_module_free(camera);
}

/* The camera keeps the format that it has, if that can be read and no other is named. */
static bool set_format(ArvCamera *camera, const char *name, tr_error *error)
{
    g_autoptr(GError) failure = NULL;
    if (!name[0] && tr_pixel_format_of_genicam(arv_camera_get_pixel_format(camera, NULL)))
        return true;
    guint count = 0;
    g_autofree gint64 *codes = arv_camera_dup_available_pixel_formats(camera, &count, &failure);
    if (!check(&failure, TR_ERROR_IO, "cannot list its pixel formats", error))
        return false;
    g_autoptr(GString) names = g_string_new("");
    const tr_pixel_format *chosen = NULL;
    for (guint i = 0; i < count; i++) {
        const tr_pixel_format *format = tr_pixel_format_of_genicam((uint32_t)codes[i]);
        if (format)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
        if (!name[0] || format == tr_pixel_format_named(name))
            chosen = tr_pixel_format_better(chosen, format);
    }
    if (names->len == 0)
        return tr_fail(error, TR_ERROR_INPUT, "it has no pixel format that Transect can read");
    if (!chosen)
        return tr_fail(error, TR_ERROR_INPUT, "it has no pixel format %s, only %s", name,
                       names->str);
    arv_camera_set_pixel_format(camera, chosen->genicam, &failure);
    return check(&failure, TR_ERROR_INPUT, "cannot set its pixel format", error);
}

static bool set_size(ArvCamera *camera, const tr_camera_settings *settings, tr_error *error)
{
    g_autoptr(GError) failure = NULL;
    gint width = 0, height = 0;
    arv_camera_get_sensor_size(camera, &width, &height, NULL);
    if (width > 0 && height > 0 &&
        (settings->width > (uint32_t)width || settings->height > (uint32_t)height))
        return tr_fail(error, TR_ERROR_INPUT, "its sensor has only %dx%d pixels", width, height);
    arv_camera_set_region(camera, 0, 0, (gint)settings->width, (gint)settings->height, &failure);
    if (!failure)
        arv_camera_get_region(camera, NULL, NULL, &width, &height, &failure);
    return check(&failure, TR_ERROR_INPUT, "cannot set its size", error) &&
           (((uint32_t)width == settings->width && (uint32_t)height == settings->height) ||
            tr_fail(error, TR_ERROR_INPUT, "it has no size %ux%u; the nearest is %dx%d",
                    settings->width, settings->height, width, height));
}

/* A number that Aravis finds under whichever name the vendor has given it. */
typedef struct {
    const char *name, *unit;
    double size; /* of Aravis's unit, in ours */
    gboolean (*is_available)(ArvCamera *, GError **);
    void (*get_bounds)(ArvCamera *, double *, double *, GError **);
    void (*set)(ArvCamera *, double, GError **);
    double (*get)(ArvCamera *, GError **);
} control;

/* arv_camera_set_gain() ignores a negative gain, which a camera may well have. */
static void set_gain(ArvCamera *camera, double value, GError **failure)
{
    if (value < 0)
        arv_camera_set_float(camera, "Gain", value, failure);
    else
        arv_camera_set_gain(camera, value, failure);
}

static const control exposure = {"exposure",
                                 " ms",
                                 1e-3,
                                 arv_camera_is_exposure_time_available,
                                 arv_camera_get_exposure_time_bounds,
                                 arv_camera_set_exposure_time,
                                 arv_camera_get_exposure_time};
static const control gain = {"gain",
                             "",
                             1,
                             arv_camera_is_gain_available,
                             arv_camera_get_gain_bounds,
                             set_gain,
                             arv_camera_get_gain};
static const control rate = {"frame rate",
                             "",
                             1,
                             arv_camera_is_frame_rate_available,
                             arv_camera_get_frame_rate_bounds,
                             arv_camera_set_frame_rate,
                             arv_camera_get_frame_rate};

static bool set_control(ArvCamera *camera, const control *which, double value, tr_error *error)
{
    g_autoptr(GError) failure = NULL;
    double least = -INFINITY, most = INFINITY;
    which->get_bounds(camera, &least, &most, &failure);
    /* Some cameras give no bounds while the control is off, and setting it turns it on. */
    if (!failure && !tr_check_camera_setting(which->name, value, least * which->size,
                                             most * which->size, which->unit, error))
        return false;
    g_clear_error(&failure);
    /* A camera that counts whole microseconds would cut 4999.9999 down. */
    which->set(camera, round(value / which->size * 1e6) / 1e6, &failure);
    return !failure || tr_fail(error, TR_ERROR_INPUT, "its %s cannot be set: %s", which->name,
                               failure->message);
}

static double get_control(ArvCamera *camera, const control *which)
{
    g_autoptr(GError) failure = NULL;
    const double value = which->is_available(camera, NULL) ? which->get(camera, &failure) : NAN;
    return failure ? NAN : value;
}

static bool has(ArvCamera *camera, const char *feature)
{
    return arv_camera_is_feature_available(camera, feature, NULL);
}

/* One that cannot be turned off shows in the state. */
static void turn_off(ArvCamera *camera, const char *automatic)
{
    if (has(camera, automatic))
        arv_camera_set_string(camera, automatic, "Off", NULL);
}

static bool is_on(ArvCamera *camera, const char *automatic)
{
    const char *mode =
        has(camera, automatic) ? arv_camera_get_string(camera, automatic, NULL) : NULL;
    return mode && strcmp(mode, "Off") != 0;
}

/* The exposure and the rate each bound the other, so either may have to be set first. */
static bool set_timing(ArvCamera *camera, const tr_camera_settings *settings, tr_error *error)
{
    const double exposure_ms = settings->exposure_s * 1e3;
    const bool has_exposure =
        exposure_ms <= 0 || set_control(camera, &exposure, exposure_ms, error);
    return settings->rate <= 0
               ? has_exposure
               : set_control(camera, &rate, settings->rate, error) &&
                     (exposure_ms <= 0 || set_control(camera, &exposure, exposure_ms, error));
}

/* Each setting may narrow the bounds of the next. */
static bool apply(ArvCamera *camera, const tr_camera_settings *settings, tr_error *error)
{
    if (settings->exposure_s > 0) {
        turn_off(camera, "ExposureAuto");
        turn_off(camera, "BalanceWhiteAuto");
    }
    if (settings->has_gain)
        turn_off(camera, "GainAuto");
    return set_format(camera, settings->format, error) &&
           (!settings->width || set_size(camera, settings, error)) &&
           set_timing(camera, settings, error) &&
           (!settings->has_gain || set_control(camera, &gain, settings->gain, error));
}

static bool has_gamma(ArvCamera *camera)
{
    if (has(camera, "LUTEnable") && arv_camera_get_boolean(camera, "LUTEnable", NULL))
        return true;
    const bool has_switch = has(camera, "GammaEnable");
    if (has_switch && !arv_camera_get_boolean(camera, "GammaEnable", NULL))
        return false;
    /* One with a fixed curve, such as sRGB, is switched on and has no number. */
    return has(camera, "Gamma") ? fabs(arv_camera_get_float(camera, "Gamma", NULL) - 1) > 1e-3
                                : has_switch;
}

static void read_state(ArvCamera *camera, tr_camera_state *state)
{
    const char *vendor = arv_camera_get_vendor_name(camera, NULL);
    const char *model = arv_camera_get_model_name(camera, NULL);
    snprintf(state->model, sizeof state->model, "%s %s", vendor ? vendor : "", model ? model : "");
    gint width = 0, height = 0;
    arv_camera_get_region(camera, NULL, NULL, &width, &height, NULL);
    state->format = tr_pixel_format_of_genicam(arv_camera_get_pixel_format(camera, NULL));
    state->width = (uint32_t)width;
    state->height = (uint32_t)height;
    state->exposure_s = get_control(camera, &exposure) / 1e6;
    state->gain = get_control(camera, &gain);
    state->rate = get_control(camera, &rate);
    state->gain_is_db = has(camera, "Gain");
    state->auto_exposure = is_on(camera, "ExposureAuto");
    state->auto_gain = is_on(camera, "GainAuto");
    state->auto_white_balance = is_on(camera, "BalanceWhiteAuto");
    state->has_gamma = has_gamma(camera);
}

static bool start_camera(void *camera, const tr_camera_settings *settings, tr_camera_state *state,
                         tr_error *error)
{
    genicam *self = camera;
    g_autoptr(GError) failure = NULL;
    if (!apply(self->camera, settings, error))
        return false;
    read_state(self->camera, state);
    guint payload = 0;
    arv_camera_set_acquisition_mode(self->camera, ARV_ACQUISITION_MODE_CONTINUOUS, &failure);
    if (!failure)
        self->stream = arv_camera_create_stream(self->camera, NULL, NULL, &failure);
    if (!failure)
        payload = arv_camera_get_payload(self->camera, &failure);
    const guint count = CLAMP(BUFFERED_BYTES / MAX(payload, 1), LEAST_BUFFERS, MOST_BUFFERS);
    for (guint i = 0; !failure && i < count; i++)
        arv_stream_push_buffer(self->stream, arv_buffer_new_allocate(payload));
    if (!failure)
        arv_camera_start_acquisition(self->camera, &failure);
    self->heard_ms = tr_clock_ms();
    return check(&failure, TR_ERROR_IO, "cannot start it", error);
}

static void stop_camera(void *camera)
{
    genicam *self = camera;
    if (self->stream)
        arv_camera_stop_acquisition(self->camera, NULL);
    g_clear_object(&self->stream);
    g_clear_object(&self->lent);
    self->has_id = false;
}

/* GigE Vision counts frames from 1 to 65535, and then from 1 again. The simulated camera does so
 * too, but gives no number to a frame for which it had no buffer. */
static uint64_t count_missed(genicam *self, uint64_t id)
{
    const bool wrapped = self->id <= UINT16_MAX && id + INT16_MAX < self->id;
    const uint64_t unwrapped = wrapped ? id + UINT16_MAX : id;
    uint64_t missed = unwrapped > self->id ? unwrapped - self->id - 1 : 0;
    guint64 underruns = 0;
    if (ARV_IS_FAKE_STREAM(self->stream))
        arv_stream_get_statistics(self->stream, NULL, NULL, &underruns);
    missed = self->has_id ? missed + underruns - self->underruns : 0;
    self->id = id;
    self->underruns = underruns;
    self->has_id = true;
    return missed;
}

static bool has_image(ArvBuffer *buffer)
{
    const ArvBufferPayloadType type = arv_buffer_get_payload_type(buffer);
    return type == ARV_BUFFER_PAYLOAD_TYPE_IMAGE ||
           type == ARV_BUFFER_PAYLOAD_TYPE_EXTENDED_CHUNK_DATA ||
           type == ARV_BUFFER_PAYLOAD_TYPE_MULTIPART;
}

static bool describe(genicam *self, ArvBuffer *buffer, tr_camera_buffer *frame, tr_error *error)
{
    frame->format = has_image(buffer)
                        ? tr_pixel_format_of_genicam(arv_buffer_get_image_pixel_format(buffer))
                        : NULL;
    if (!frame->format)
        return tr_fail(error, TR_ERROR_INPUT, "it sends no images of a kind that Transect reads");
    gint padding = 0, unused = 0;
    arv_buffer_get_image_padding(buffer, &padding, &unused);
    frame->width = (uint32_t)arv_buffer_get_image_width(buffer);
    frame->height = (uint32_t)arv_buffer_get_image_height(buffer);
    frame->row_bytes = padding > 0 ? tr_packed_bytes(frame->format, frame->width) + padding : 0;
    frame->bytes = arv_buffer_get_image_data(buffer, &frame->length);
    frame->missed = count_missed(self, arv_buffer_get_frame_id(buffer));
    frame->time_ns = (int64_t)arv_buffer_get_system_timestamp(buffer);
    return true;
}

/* A camera may be silent because it waits for a trigger, so it is asked something to tell. One that
 * was away for some seconds answers again, but sends nothing until it is opened anew. */
static bool is_alive(genicam *self, tr_error *error)
{
    g_autoptr(GError) failure = NULL;
    if (self->lost_control)
        return tr_fail(error, TR_ERROR_IO, "the connection to it has been lost");
    if (tr_clock_ms() < self->heard_ms + PROBE_MS)
        return true;
    guint32 first_register;
    arv_device_read_memory(arv_camera_get_device(self->camera), 0, sizeof first_register,
                           &first_register, &failure);
    self->heard_ms = tr_clock_ms();
    return check(&failure, TR_ERROR_IO, "it has been unplugged, or does not answer", error);
}

static bool grab_frame(void *camera, uint32_t timeout_ms, tr_camera_buffer *frame, tr_error *error)
{
    genicam *self = camera;
    if (self->lent)
        arv_stream_push_buffer(self->stream, self->lent);
    self->lent = arv_stream_timeout_pop_buffer(self->stream, (guint64)timeout_ms * 1000);
    /* A damaged frame leaves a gap in the numbers, and so is counted with the next one. */
    if (!self->lent || arv_buffer_get_status(self->lent) != ARV_BUFFER_STATUS_SUCCESS)
        return is_alive(self, error);
    self->heard_ms = tr_clock_ms();
    return describe(self, self->lent, frame, error);
}

static const tr_camera_driver driver = {list_cameras, open_camera, start_camera,
                                        grab_frame,   stop_camera, close_camera};
TR_MODULE(&driver);
