/* What a family of cameras provides. One thread at a time uses an open camera. */
#pragma once

#include "formats/load_options.h"
#include "model/table.h"
#include "sources/cameras/pixel_format.h"

#include <stdlib.h>

#define TR_SIMULATED_CAMERA "Fake_1"

/* How a camera is running, as it says itself. A number that it does not give is NaN. */
typedef struct {
    char model[128]; /* with its vendor, to know it again */
    const tr_pixel_format *format;
    uint32_t width, height;
    double exposure_s;
    double gain;
    double rate;
    bool gain_is_db;
    bool auto_exposure, auto_gain, auto_white_balance;
    bool exposure_is_cut; /* the frames come too fast for it, so the true one is not known */
    bool has_gamma;       /* it bends its values by a curve or a table */
    bool is_narrow_range; /* black is 16 and white 235 */
} tr_camera_state;

/* A frame as the camera sent it. */
typedef struct {
    const tr_pixel_format *format;
    uint32_t width, height;
    size_t row_bytes; /* 0 if each row starts where the last ended, even inside a byte */
    const uint8_t *bytes;
    size_t length;
    uint64_t missed; /* frames that were lost or damaged since the last one given */
    int64_t time_ns; /* of its arrival, since 1970 */
} tr_camera_buffer;

typedef struct {
    /* Adds a row for each camera: id, vendor, model, serial, interface and address. */
    void (*list)(tr_table *cameras);
    void *(*open)(const char *id, tr_error *error);
    /* Applies the settings and starts the frames. One that the camera refuses is TR_ERROR_INPUT. */
    bool (*start)(void *camera, const tr_camera_settings *settings, tr_camera_state *state,
                  tr_error *error);
    /* Waits for a frame, whose bytes are valid until the next call, and are NULL if none came. It
     * fails if the camera is lost, and with TR_ERROR_INPUT if its frames cannot be read. */
    bool (*grab)(void *camera, uint32_t timeout_ms, tr_camera_buffer *buffer, tr_error *error);
    /* Follows every start, even one that failed. */
    void (*stop)(void *camera);
    void (*close)(void *camera);
} tr_camera_driver;

/* Whether TRANSECT_CAMERAS forbids every camera but the simulated one. */
static inline bool tr_only_simulated_camera(void)
{
    const char *cameras = getenv("TRANSECT_CAMERAS");
    return cameras && cameras[0];
}

/* Refuses a setting beyond a camera's bounds, which it would otherwise change without a word. */
static inline bool tr_check_camera_setting(const char *name, double value, double least,
                                           double most, const char *unit, tr_error *error)
{
    const double rounding = 1e-9 * fabs(value);
    return (value >= least - rounding && value <= most + rounding) ||
           tr_fail(error, TR_ERROR_INPUT, "its %s goes from %g to %g%s, so it cannot be %g%s", name,
                   least, most, unit, value, unit);
}
