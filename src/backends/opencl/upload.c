/* Sends rows of bytes to a device. */
#include "backends/opencl/context.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum {
    /* Pinning costs about ten times what sending does, so two small buffers take turns. */
    STAGING_BYTES = 16 << 20,
    BYTES_PER_COPY_TASK = 1 << 19,
};

typedef struct {
    const tr_cl_rows *from;
    uint32_t top, rows, rows_per_task;
    uint8_t *to;
} staging;

static void stage_rows(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    const staging *work = context;
    const size_t pitch = work->from->pitch, row_bytes = work->from->row_bytes;
    const uint32_t first = task * work->rows_per_task;
    const uint32_t rows = TR_MIN(work->rows_per_task, work->rows - first);
    const uint8_t *from = (uint8_t *)work->from->bytes + (work->top + first) * row_bytes;
    uint8_t *to = work->to + first * pitch;
    if (work->from->pack) {
        memset(to, 0, rows * pitch);
        for (uint32_t row = 0; row < rows; row++)
            work->from->pack(work->from->owner, from + row * row_bytes, to + row * pitch);
        return;
    }
    if (pitch == row_bytes) {
        memcpy(to, from, rows * pitch);
        return;
    }
    for (uint32_t row = 0; row < rows; row++) {
        memcpy(to + row * pitch, from + row * row_bytes, row_bytes);
        memset(to + row * pitch + row_bytes, 0, pitch - row_bytes);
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
    const size_t bytes = work->rows * work->from->pitch;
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
static bool send_all(tr_cl_device *device, const tr_cl_rows *from, cl_mem buffer,
                     const tr_progress *progress, double *upload_ms, tr_error *error)
{
    const size_t pitch = from->pitch;
    const uint32_t rows = from->count;
    const uint32_t rows_per_turn = TR_MIN(rows, (uint32_t)tr_divide_up(STAGING_BYTES, pitch));
    bool done = tr_cl_pin(device, &device->staging[0], rows_per_turn * pitch, error) &&
                (rows_per_turn == rows ||
                 tr_cl_pin(device, &device->staging[1], rows_per_turn * pitch, error));
    sending flight = {0};
    for (uint32_t row = 0; done && row < rows; row += rows_per_turn) {
        staging work = {.from = from,
                        .top = row,
                        .rows = TR_MIN(rows_per_turn, rows - row),
                        .rows_per_task = (uint32_t)tr_divide_up(BYTES_PER_COPY_TASK, pitch)};
        done = tr_progress_check(progress, error) &&
               send_rows(device, &flight, &work, buffer, row * pitch, error);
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

cl_mem tr_cl_upload(tr_cl_device *device, const tr_cl_rows *rows, const tr_progress *progress,
                    tr_error *error)
{
    const double began = tr_clock_ms(), start_ms = device->timing->start_ms;
    void *in_place = device->gpu_shape ? NULL : rows->bytes;
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(device->context, CL_MEM_READ_ONLY | (in_place ? CL_MEM_USE_HOST_PTR : 0),
                       rows->count * rows->pitch, in_place, &status);
    double upload_ms = 0;
    if (!tr_cl_check(device, status, "clCreateBuffer", error) ||
        (!in_place && !send_all(device, rows, buffer, progress, &upload_ms, error))) {
        tr_cl_release_buffer(&buffer);
        return NULL;
    }
    /* What the events do not cover is set-up: allocating, pinning and filling the first turn. */
    const double elapsed = tr_clock_ms() - began;
    upload_ms = TR_MIN(upload_ms, elapsed);
    device->timing->upload_ms += upload_ms;
    device->timing->start_ms = start_ms + elapsed - upload_ms;
    return buffer;
}
