/* Puts an image on a device, and keeps it there. */
#include "backends/opencl/context.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Pinning costs about ten times what sending does, so two small buffers take turns. */
    STAGING_BYTES = 16 << 20,
    BYTES_PER_COPY_TASK = 1 << 19,
};

/* The GPU shape loads 16 aligned bytes a channel, so rows are padded to that, and long rows to
 * whole memory transactions. The CPU shape reads the image as it is. */
static size_t pitch_for(const tr_cl_device *device, const tr_image *image)
{
    if (!device->gpu_shape)
        return image->row_bytes;
    const size_t pitch = tr_round_up(image->row_bytes, 16 * image->info.channels);
    return pitch > 1024 ? tr_round_up(pitch, 128) : pitch;
}

/* Half of the memory is left for the correction, the partial sums and other programs. */
static uint64_t budget(const tr_cl_device *device)
{
    return device->base.info.memory_bytes * 2 / 5;
}

uint32_t tr_cl_band_rows(const tr_cl_device *device, const tr_image *image)
{
    const uint64_t bytes = TR_MIN(device->base.info.max_buffer_bytes, budget(device));
    const uint64_t rows = bytes / pitch_for(device, image);
    return rows >= image->info.height ? image->info.height : rows > 2 ? (uint32_t)rows - 2 : 0;
}

void tr_cl_resident_drop(tr_cl_resident *resident)
{
    for (uint32_t band = 0; band < resident->band_count; band++)
        tr_cl_release_buffer(&resident->bands[band]);
    free(resident->bands);
    tr_image_unref(resident->image);
    *resident = (tr_cl_resident){0};
}

bool tr_cl_resident_hold(tr_cl_device *device, tr_cl_resident *resident, tr_image *image,
                         uint32_t band_rows, tr_error *error)
{
    if (resident->image == image && resident->band_rows == band_rows)
        return true;
    const double began = tr_clock_ms();
    tr_cl_resident_drop(resident);
    device->timing->start_ms += tr_clock_ms() - began;
    const uint32_t band_count = (uint32_t)tr_divide_up(image->info.height, band_rows);
    cl_mem *bands = tr_alloc(band_count, sizeof(cl_mem), error);
    if (!bands)
        return false;
    *resident = (tr_cl_resident){.image = tr_image_ref(image),
                                 .pitch = pitch_for(device, image),
                                 .band_rows = band_rows,
                                 .band_count = band_count,
                                 .bands = bands};
    return true;
}

uint32_t tr_cl_resident_top_row(const tr_cl_resident *resident, uint32_t band)
{
    return TR_MAX(band * resident->band_rows, 1) - 1;
}

static uint32_t rows_held(const tr_cl_resident *resident, uint32_t band)
{
    return TR_MIN((band + 1) * resident->band_rows + 1, resident->image->info.height) -
           tr_cl_resident_top_row(resident, band);
}

typedef struct {
    const tr_cl_resident *resident;
    uint32_t top, rows, rows_per_task;
    uint8_t *to;
} staging;

static void stage_rows(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    const staging *work = context;
    const tr_image *image = work->resident->image;
    const size_t pitch = work->resident->pitch;
    const uint32_t end = TR_MIN((task + 1) * work->rows_per_task, work->rows);
    for (uint32_t row = task * work->rows_per_task; row < end; row++) {
        memcpy(work->to + row * pitch, tr_image_row(image, work->top + row), image->row_bytes);
        memset(work->to + row * pitch + image->row_bytes, 0, pitch - image->row_bytes);
    }
}

/* The writes in flight from the two staging buffers, and the first of all, which starts the clock.
 */
typedef struct {
    cl_event first, from[2];
    uint32_t turns;
} sending;

static bool send_rows(tr_cl_device *device, sending *flight, staging *work, cl_mem buffer,
                      size_t offset, tr_error *error)
{
    const uint32_t turn = flight->turns % 2;
    const size_t bytes = work->rows * work->resident->pitch;
    if (flight->from[turn]) {
        const cl_int status = clWaitForEvents(1, &flight->from[turn]);
        clReleaseEvent(flight->from[turn]);
        flight->from[turn] = NULL;
        if (!tr_cl_check(device, status, "clWaitForEvents", error))
            return false;
    }
    work->to = device->staging[turn].memory;
    tr_parallel_for((uint32_t)tr_divide_up(work->rows, work->rows_per_task), stage_rows, work);
    const cl_int status = clEnqueueWriteBuffer(device->queue, buffer, CL_FALSE, offset, bytes,
                                               work->to, 0, NULL, &flight->from[turn]);
    if (!tr_cl_check(device, status, "clEnqueueWriteBuffer", error))
        return false;
    if (flight->turns++ == 0 && clRetainEvent(flight->from[turn]) == CL_SUCCESS)
        flight->first = flight->from[turn];
    return tr_cl_check(device, clFlush(device->queue), "clFlush", error);
}

/* Fills a buffer, and returns through `upload_ms` how long its writes took from first to last. */
static bool send_band(tr_cl_device *device, const tr_cl_resident *resident, uint32_t band,
                      const tr_progress *progress, double *upload_ms, tr_error *error)
{
    const size_t pitch = resident->pitch;
    const uint32_t top = tr_cl_resident_top_row(resident, band), rows = rows_held(resident, band);
    const uint32_t rows_per_turn = TR_MIN(rows, (uint32_t)tr_divide_up(STAGING_BYTES, pitch));
    bool done = tr_cl_pin(device, &device->staging[0], rows_per_turn * pitch, error) &&
                (rows_per_turn == rows ||
                 tr_cl_pin(device, &device->staging[1], rows_per_turn * pitch, error));
    sending flight = {0};
    for (uint32_t row = 0; done && row < rows; row += rows_per_turn) {
        staging work = {.resident = resident,
                        .top = top + row,
                        .rows = TR_MIN(rows_per_turn, rows - row),
                        .rows_per_task = (uint32_t)tr_divide_up(BYTES_PER_COPY_TASK, pitch)};
        done = tr_progress_check(progress, error) &&
               send_rows(device, &flight, &work, resident->bands[band], row * pitch, error);
    }
    for (uint32_t turn = 0; done && turn < 2 && flight.from[turn]; turn++)
        done =
            tr_cl_check(device, clWaitForEvents(1, &flight.from[turn]), "clWaitForEvents", error);
    if (done && flight.first)
        *upload_ms = tr_cl_span_ms(flight.first, flight.from[(flight.turns - 1) % 2]);
    const cl_event events[] = {flight.first, flight.from[0], flight.from[1]};
    for (size_t i = 0; i < TR_COUNT(events); i++)
        if (events[i])
            clReleaseEvent(events[i]);
    return done;
}

/* Bands are visited from the top down, so giving up the lowest keeps the most for the next pass. */
static void make_room(const tr_cl_device *device, tr_cl_resident *resident, uint64_t bytes)
{
    for (uint32_t band = resident->band_count;
         band-- > 0 && resident->bytes_held + bytes > budget(device);)
        if (resident->bands[band]) {
            tr_cl_release_buffer(&resident->bands[band]);
            resident->bytes_held -= rows_held(resident, band) * resident->pitch;
        }
}

cl_mem tr_cl_resident_band(tr_cl_device *device, tr_cl_resident *resident, uint32_t band,
                           const tr_progress *progress, tr_error *error)
{
    if (resident->bands[band])
        return resident->bands[band];
    if (!tr_cl_finish(device, error))
        return NULL;
    const double began = tr_clock_ms(), start_ms = device->timing->start_ms;
    const size_t bytes = rows_held(resident, band) * resident->pitch;
    make_room(device, resident, bytes);
    void *in_place = device->gpu_shape
                         ? NULL
                         : tr_image_row(resident->image, tr_cl_resident_top_row(resident, band));
    cl_int status;
    resident->bands[band] =
        clCreateBuffer(device->context, CL_MEM_READ_ONLY | (in_place ? CL_MEM_USE_HOST_PTR : 0),
                       bytes, in_place, &status);
    double upload_ms = 0;
    if (!tr_cl_check(device, status, "clCreateBuffer", error) ||
        (!in_place && !send_band(device, resident, band, progress, &upload_ms, error))) {
        tr_cl_release_buffer(&resident->bands[band]);
        return NULL;
    }
    resident->bytes_held += bytes;
    /* What the events do not cover is set-up: allocating, pinning and filling the first turn. */
    const double elapsed = tr_clock_ms() - began;
    upload_ms = TR_MIN(upload_ms, elapsed);
    device->timing->upload_ms += upload_ms;
    device->timing->start_ms = start_ms + elapsed - upload_ms;
    return resident->bands[band];
}
