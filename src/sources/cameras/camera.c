#include "sources/cameras/camera.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/module.h"
#include "sources/cameras/v4l2.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

#define HISTORY_BYTES ((size_t)256 << 20)
#define LONGEST_WAIT_MS 50 /* no wait is longer, so that stopping and cancelling are soon seen */
#define RETRY_MS 500
#define SILENCE_MS 5000

struct tr_camera {
    char *id;
    bool keeps_history;
    atomic_uint references;
    pthread_t thread;
    tr_camera *next_shared;

    /* The thread's own. */
    const tr_camera_driver *driver;
    void *device;
    tr_camera_state state;
    bool was_sized; /* by the settings of the last run */

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    tr_camera_settings settings;
    bool adjusted; /* the thread is to stop the frames, and look at the settings again */
    bool frozen, closing;
    tr_camera_frame *kept[TR_CAMERA_HISTORY]; /* a ring, from `oldest` */
    uint32_t oldest, kept_count;
    size_t kept_bytes;
    uint64_t next_number;
    uint32_t runs;
    tr_error trouble; /* why no frames come; of no kind while they do */
    uint32_t trouble_count;
    bool failed;
};

static pthread_mutex_t sharing = PTHREAD_MUTEX_INITIALIZER;
static tr_camera *shared;

static const tr_camera_driver *load_genicam(tr_error *error)
{
    return tr_module_load("genicam", "using GenICam cameras", error);
}

bool tr_list_cameras(tr_table *cameras, tr_error *error)
{
    tr_table_add_columns(cameras, "id,vendor,model,serial,interface,address");
    const tr_camera_driver *genicam = load_genicam(error);
    if (genicam)
        genicam->list(cameras);
    tr_v4l2_driver.list(cameras);
    return tr_table_ok(cameras, error) && genicam;
}

static const tr_camera_driver *driver_for(const char *id, tr_error *error)
{
    const size_t name = strlen("video");
    if (id[0] == '/' || (strncmp(id, "video", name) == 0 && id[name] &&
                         id[name + strspn(id + name, "0123456789")] == '\0'))
        return &tr_v4l2_driver;
    if (id[0])
        return load_genicam(error);
    tr_error_set(error, TR_ERROR_INPUT, "a camera's id must follow the colon");
    return NULL;
}

void tr_camera_frame_unref(tr_camera_frame *frame)
{
    if (frame && atomic_fetch_sub(&frame->references, 1) == 1)
        free(frame);
}

/* These three need the lock. */
static tr_camera_frame *kept_frame(const tr_camera *camera, uint32_t index)
{
    return camera->kept[(camera->oldest + index) % TR_CAMERA_HISTORY];
}

static void forget_oldest(tr_camera *camera)
{
    camera->kept_bytes -= kept_frame(camera, 0)->buffer.length;
    tr_camera_frame_unref(kept_frame(camera, 0));
    camera->oldest = (camera->oldest + 1) % TR_CAMERA_HISTORY;
    camera->kept_count--;
}

static void wait_for_change(tr_camera *camera, long milliseconds)
{
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    const long nanoseconds = end.tv_nsec + milliseconds * 1000000;
    end = (struct timespec){end.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_cond_timedwait(&camera->changed, &camera->lock, &end);
}

static bool is_whole(const tr_camera_buffer *buffer)
{
    if (buffer->width == 0 || buffer->height == 0)
        return false;
    if (buffer->row_bytes == 0)
        return buffer->length >=
               tr_packed_bytes(buffer->format, (uint64_t)buffer->width * buffer->height);
    return buffer->length >= (uint64_t)buffer->row_bytes * (buffer->height - 1) +
                                 tr_packed_bytes(buffer->format, buffer->width);
}

/* A frame that is cut short, or for which there is no memory, is counted and not kept. */
static bool keep(tr_camera *camera, const tr_camera_buffer *buffer)
{
    tr_error unused;
    tr_camera_frame *frame =
        is_whole(buffer) ? tr_resize(NULL, sizeof *frame + buffer->length, 1, &unused) : NULL;
    if (frame) {
        *frame = (tr_camera_frame){.buffer = *buffer, .state = camera->state, .references = 1};
        frame->buffer.bytes = memcpy(frame + 1, buffer->bytes, buffer->length);
    }
    pthread_mutex_lock(&camera->lock);
    camera->next_number += buffer->missed + 1;
    const bool kept = frame && !camera->adjusted;
    if (kept) {
        frame->number = camera->next_number - 1;
        while (camera->kept_count > 0 &&
               (!camera->keeps_history || camera->kept_count == TR_CAMERA_HISTORY ||
                camera->kept_bytes + buffer->length > HISTORY_BYTES))
            forget_oldest(camera);
        camera->kept[(camera->oldest + camera->kept_count++) % TR_CAMERA_HISTORY] = frame;
        camera->kept_bytes += buffer->length;
        camera->trouble.kind = TR_ERROR_NONE;
        pthread_cond_broadcast(&camera->changed);
    } else {
        free(frame);
    }
    pthread_mutex_unlock(&camera->lock);
    return kept;
}

/* Each search for a lost camera fails anew, which is no news. */
static void tell(tr_camera *camera, const tr_error *trouble, bool is_news)
{
    pthread_mutex_lock(&camera->lock);
    if (is_news || camera->trouble.kind != trouble->kind) {
        camera->trouble = *trouble;
        camera->trouble_count++;
        camera->failed = camera->runs == 0;
        pthread_cond_broadcast(&camera->changed);
    }
    pthread_mutex_unlock(&camera->lock);
}

static bool is_to_stop(tr_camera *camera)
{
    pthread_mutex_lock(&camera->lock);
    const bool stop = camera->closing || camera->adjusted;
    pthread_mutex_unlock(&camera->lock);
    return stop;
}

/* Fails if the camera is lost. */
static bool take_frames(tr_camera *camera, tr_error *error)
{
    const double patience_ms =
        SILENCE_MS +
        2e3 * fmax(camera->state.exposure_s, camera->state.rate > 0 ? 1 / camera->state.rate : 0);
    double silent_from_ms = tr_clock_ms() + patience_ms;
    while (!is_to_stop(camera)) {
        tr_camera_buffer buffer = {0};
        if (!camera->driver->grab(camera->device, LONGEST_WAIT_MS, &buffer, error))
            return false;
        if (buffer.bytes && keep(camera, &buffer))
            silent_from_ms = tr_clock_ms() + patience_ms;
        else if (tr_clock_ms() > silent_from_ms)
            tell(camera,
                 &(tr_error){TR_ERROR_DEVICE, "no whole frame is arriving; it may be waiting for a "
                                              "trigger, or its link may be too slow"},
                 false);
    }
    return true;
}

/* A camera forgets its settings with its power, and the values must not jump when it is back. This
 * adds those that the user left open and that have changed, and says whether there are any. */
static bool restore(const tr_camera_state *before, const tr_camera_state *now,
                    tr_camera_settings *settings)
{
    const bool exposure = settings->exposure_s == 0 && !before->auto_exposure &&
                          before->exposure_s > 0 &&
                          (now->auto_exposure || now->exposure_s != before->exposure_s);
    const bool gain = !settings->has_gain && !before->auto_gain && !isnan(before->gain) &&
                      (now->auto_gain || now->gain != before->gain);
    const bool format = !settings->format[0] && before->format && now->format != before->format;
    if (exposure)
        settings->exposure_s = before->exposure_s;
    if (gain) {
        settings->has_gain = true;
        settings->gain = before->gain;
    }
    if (format)
        snprintf(settings->format, sizeof settings->format, "%s", before->format->name);
    return exposure || gain || format;
}

static bool start(tr_camera *camera, tr_camera_settings settings, bool is_back,
                  tr_camera_state *state, tr_error *error)
{
    const tr_camera_state *before = &camera->state;
    if (!camera->driver->start(camera->device, &settings, state, error))
        return false;
    if (is_back && strcmp(state->model, before->model) != 0)
        return tr_fail(error, TR_ERROR_IO, "another camera, %s, has taken its id", state->model);
    /* Which part of the sensor it read is not known, so coordinates would not be what they were. */
    if (is_back && !settings.width && !camera->was_sized &&
        (state->width != before->width || state->height != before->height))
        return tr_fail(error, TR_ERROR_INPUT, "it is back with frames of %ux%u, not %ux%u",
                       state->width, state->height, before->width, before->height);
    camera->was_sized = settings.width > 0;
    if (!is_back || !restore(before, state, &settings))
        return true;
    camera->driver->stop(camera->device);
    return camera->driver->start(camera->device, &settings, state, error);
}

/* Opens the camera if need be, and takes frames until it is to stop or is lost. */
static bool run_once(tr_camera *camera, const tr_camera_settings *settings, tr_error *error)
{
    const bool is_back = !camera->device && camera->runs > 0;
    if (!camera->driver && !(camera->driver = driver_for(camera->id, error)))
        return false;
    if (!camera->device && !(camera->device = camera->driver->open(camera->id, error)))
        return false;
    tr_camera_state state = {0};
    bool done = start(camera, *settings, is_back, &state, error);
    if (done) {
        camera->state = state;
        pthread_mutex_lock(&camera->lock);
        camera->runs++;
        pthread_mutex_unlock(&camera->lock);
        done = take_frames(camera, error);
    }
    camera->driver->stop(camera->device);
    return done;
}

static void close_device(tr_camera *camera)
{
    if (camera->device)
        camera->driver->close(camera->device);
    camera->device = NULL;
}

/* Runs the camera until it stops or fails, and returns how long to wait before trying again. */
static double run_and_tell(tr_camera *camera, const tr_camera_settings *settings, bool adjusted)
{
    tr_error error;
    const bool was_open = camera->device != NULL;
    const uint32_t runs = camera->runs;
    if (run_once(camera, settings, &error))
        return 0;
    tell(camera, &error, adjusted || camera->runs != runs);
    /* Settings that it refuses will not do later either. */
    if (was_open && error.kind == TR_ERROR_INPUT)
        return INFINITY;
    close_device(camera);
    return RETRY_MS;
}

static void *run_camera(void *context)
{
    tr_camera *camera = context;
    pthread_mutex_lock(&camera->lock);
    while (!camera->closing && !camera->failed) {
        const tr_camera_settings settings = camera->settings;
        const bool adjusted = camera->adjusted, frozen = camera->frozen;
        camera->adjusted = false;
        pthread_mutex_unlock(&camera->lock);
        if (frozen)
            close_device(camera);
        const double pause_ms = frozen ? INFINITY : run_and_tell(camera, &settings, adjusted);
        const double end_ms = tr_clock_ms() + pause_ms;
        pthread_mutex_lock(&camera->lock);
        while (!camera->closing && !camera->adjusted && tr_clock_ms() < end_ms)
            wait_for_change(camera, RETRY_MS);
    }
    pthread_mutex_unlock(&camera->lock);
    close_device(camera);
    return NULL;
}

static void free_camera(tr_camera *camera)
{
    while (camera->kept_count > 0)
        forget_oldest(camera);
    pthread_cond_destroy(&camera->changed);
    pthread_mutex_destroy(&camera->lock);
    free(camera->id);
    free(camera);
}

tr_camera *tr_camera_open(const char *path, const tr_camera_settings *settings, bool keeps_history,
                          tr_error *error)
{
    tr_camera *camera = tr_alloc(1, sizeof *camera, error);
    if (!camera)
        return NULL;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&camera->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&camera->lock, NULL);
    camera->id = tr_copy_string(path + strlen(TR_CAMERA_PREFIX), error);
    camera->keeps_history = keeps_history;
    camera->references = 1;
    camera->settings = *settings;
    if (camera->id && (pthread_create(&camera->thread, NULL, run_camera, camera) == 0 ||
                       tr_fail(error, TR_ERROR_MEMORY, "cannot start a thread")))
        return camera;
    free_camera(camera);
    return NULL;
}

tr_camera *tr_camera_ref(tr_camera *camera)
{
    if (camera)
        atomic_fetch_add(&camera->references, 1);
    return camera;
}

void tr_camera_unref(tr_camera *camera)
{
    if (!camera || atomic_fetch_sub(&camera->references, 1) > 1)
        return;
    pthread_mutex_lock(&sharing);
    tr_camera **link = &shared;
    while (*link && *link != camera)
        link = &(*link)->next_shared;
    if (*link)
        *link = camera->next_shared;
    pthread_mutex_unlock(&sharing);
    pthread_mutex_lock(&camera->lock);
    camera->closing = true;
    pthread_cond_broadcast(&camera->changed);
    pthread_mutex_unlock(&camera->lock);
    pthread_join(camera->thread, NULL);
    free_camera(camera);
}

static bool are_alike(const tr_camera_settings *a, const tr_camera_settings *b)
{
    return a->exposure_s == b->exposure_s && a->has_gain == b->has_gain && a->gain == b->gain &&
           a->rate == b->rate && a->width == b->width && a->height == b->height &&
           strcmp(a->format, b->format) == 0;
}

void tr_camera_adjust(tr_camera *camera, const tr_camera_settings *settings)
{
    pthread_mutex_lock(&camera->lock);
    if (!are_alike(&camera->settings, settings)) {
        camera->settings = *settings;
        camera->adjusted = true;
        while (!camera->frozen && camera->kept_count > 0)
            forget_oldest(camera);
        pthread_cond_broadcast(&camera->changed);
    }
    pthread_mutex_unlock(&camera->lock);
}

void tr_camera_freeze(tr_camera *camera, bool frozen)
{
    pthread_mutex_lock(&camera->lock);
    while (camera->frozen && !frozen && camera->kept_count > 0)
        forget_oldest(camera);
    camera->adjusted |= camera->frozen != frozen;
    camera->frozen = frozen;
    pthread_cond_broadcast(&camera->changed);
    pthread_mutex_unlock(&camera->lock);
}

void tr_camera_share(tr_camera *camera)
{
    pthread_mutex_lock(&sharing);
    camera->next_shared = shared;
    shared = camera;
    pthread_mutex_unlock(&sharing);
}

bool tr_camera_shared_frames(const char *path, tr_camera_frame *frames[TR_CAMERA_HISTORY],
                             uint32_t *count)
{
    pthread_mutex_lock(&sharing);
    tr_camera *camera = shared;
    while (camera && strcmp(camera->id, path + strlen(TR_CAMERA_PREFIX)) != 0)
        camera = camera->next_shared;
    if (camera) {
        pthread_mutex_lock(&camera->lock);
        *count = camera->frozen ? camera->kept_count : TR_MIN(camera->kept_count, 1);
        for (uint32_t i = 0; i < *count; i++) {
            frames[i] = kept_frame(camera, camera->kept_count - *count + i);
            atomic_fetch_add(&frames[i]->references, 1);
        }
        pthread_mutex_unlock(&camera->lock);
    }
    pthread_mutex_unlock(&sharing);
    return camera != NULL;
}

uint64_t tr_camera_frames_sent(tr_camera *camera)
{
    pthread_mutex_lock(&camera->lock);
    const uint64_t sent = camera->next_number;
    pthread_mutex_unlock(&camera->lock);
    return sent;
}

static tr_camera_frame *frame_for(const tr_camera *camera, const tr_camera_place *place)
{
    tr_camera_frame *found = NULL;
    for (uint32_t i = camera->kept_count; i-- > 0 && !(found && place->newest_only);) {
        if (kept_frame(camera, i)->number < place->next)
            break;
        found = kept_frame(camera, i);
    }
    return found;
}

bool tr_camera_next(tr_camera *camera, tr_camera_place *place, const tr_progress *progress,
                    tr_camera_frame **frame, tr_error *error)
{
    *frame = NULL;
    bool going;
    pthread_mutex_lock(&camera->lock);
    while ((going = tr_progress_check(progress, error)) && !(*frame = frame_for(camera, place))) {
        if (camera->frozen) {
            going = tr_fail(error, TR_ERROR_CANCELLED, "the camera is frozen");
            break;
        }
        if (camera->failed || (camera->trouble.kind && place->trouble != camera->trouble_count)) {
            *error = camera->trouble;
            place->trouble = camera->trouble_count;
            going = !camera->failed;
            break;
        }
        wait_for_change(camera, LONGEST_WAIT_MS);
    }
    if (*frame) {
        atomic_fetch_add(&(*frame)->references, 1);
        place->next = (*frame)->number + 1;
    }
    pthread_mutex_unlock(&camera->lock);
    return going;
}
