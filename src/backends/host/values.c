/* From runs of pixels to runs of values. */
#include "backends/host/internal.h"

#include <math.h>
#include <stdlib.h>

bool tr_host_reader_open(tr_host *host, const tr_job *job, tr_host_reader *reader, tr_error *error)
{
    const tr_image_info *info = &job->image->info;
    *reader = (tr_host_reader){.job = job};
    if (!job->mix.linear)
        return true;
    if (!host->decoded || host->decoded_full_scale != info->full_scale ||
        !tr_transfer_equal(&host->decoded_transfer, &info->transfer)) {
        free(host->decoded);
        host->decoded = tr_transfer_table_new(&info->transfer, info->full_scale, error);
        host->decoded_transfer = info->transfer;
        host->decoded_full_scale = info->full_scale;
    }
    reader->decoded = host->decoded;
    return reader->decoded != NULL;
}

/* Inlined with constants for the type and the stride, each case becomes its own vector loop. */
TR_INLINE void widen(const void *stored, tr_sample type, size_t stride, uint32_t count,
                     double *restrict samples)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = type == TR_SAMPLE_U8    ? (double)((const uint8_t *)stored)[i * stride]
                     : type == TR_SAMPLE_U16 ? (double)((const uint16_t *)stored)[i * stride]
                     : type == TR_SAMPLE_F32 ? (double)((const float *)stored)[i * stride]
                                             : ((const double *)stored)[i * stride];
}

TR_INLINE void widen_by_stride(const void *stored, tr_sample type, uint32_t stride, uint32_t count,
                               double *samples)
{
    if (stride == 1)
        widen(stored, type, 1, count, samples);
    else if (stride == 3)
        widen(stored, type, 3, count, samples);
    else if (stride == 4)
        widen(stored, type, 4, count, samples);
    else
        widen(stored, type, 2, count, samples);
}

TR_VECTORISED void tr_host_read_channel(const tr_image *image, uint32_t channel, uint32_t x,
                                        uint32_t y, uint32_t count, double *samples)
{
    const uint32_t stride = image->info.channels;
    const size_t offset = ((size_t)x * stride + channel) * tr_sample_size(image->info.sample);
    const void *stored = (const uint8_t *)tr_image_row(image, y) + offset;
    switch (image->info.sample) {
    case TR_SAMPLE_U8:
        widen_by_stride(stored, TR_SAMPLE_U8, stride, count, samples);
        break;
    case TR_SAMPLE_U16:
        widen_by_stride(stored, TR_SAMPLE_U16, stride, count, samples);
        break;
    case TR_SAMPLE_F32:
        widen_by_stride(stored, TR_SAMPLE_F32, stride, count, samples);
        break;
    default:
        widen_by_stride(stored, TR_SAMPLE_F64, stride, count, samples);
    }
}

static void read_decoded(const tr_host_reader *reader, uint32_t channel, uint32_t x, uint32_t y,
                         uint32_t count, double *samples)
{
    const tr_image *image = reader->job->image;
    tr_host_read_channel(image, channel, x, y, count, samples);
    if (!reader->job->mix.linear)
        return;
    for (uint32_t i = 0; i < count; i++)
        samples[i] = reader->decoded[(uint32_t)samples[i]];
}

TR_VECTORISED static void read_luma(const tr_host_reader *reader, uint32_t x, uint32_t y,
                                    uint32_t count, double *restrict values)
{
    double red[TR_RUN], green[TR_RUN], blue[TR_RUN];
    read_decoded(reader, 0, x, y, count, red);
    read_decoded(reader, 1, x, y, count, green);
    read_decoded(reader, 2, x, y, count, blue);
    const tr_mix mix = reader->job->mix;
    for (size_t i = 0; i < count; i++)
        values[i] = mix.weights[0] * red[i] + mix.weights[1] * green[i] + mix.weights[2] * blue[i];
    if (tr_job_is_exact(reader->job))
        return;
    for (size_t i = 0; i < count; i++)
        values[i] = red[i] == green[i] && green[i] == blue[i] ? green[i] : values[i] / mix.divisor;
}

void tr_host_read_unmasked(const tr_host_reader *reader, uint32_t x, uint32_t y, uint32_t count,
                           double *values)
{
    const tr_job *job = reader->job;
    if (job->mix.divisor == 1)
        read_decoded(reader, job->mix.picked, x, y, count, values);
    else
        read_luma(reader, x, y, count, values);
    if (!job->correction)
        return;
    const double *pairs = (const double *)tr_image_row(job->correction, y) + 2 * (size_t)x;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - pairs[2 * i]) * pairs[2 * i + 1];
}

TR_VECTORISED void tr_host_mask_values(const tr_mask *mask, uint32_t x, uint32_t y, uint32_t count,
                                       double instead, double *values)
{
    for (uint32_t done = 0; mask && done < count; done += 64) {
        const uint64_t length = TR_MIN(count - done, 64);
        const uint64_t held = tr_host_held(mask, x + done, y, (uint32_t)length);
        for (uint64_t i = 0; held != UINT64_MAX && i < length; i++)
            values[done + i] = held >> i & 1 ? values[done + i] : instead;
    }
}

void tr_host_read_values(const tr_host_reader *reader, uint32_t x, uint32_t y, uint32_t count,
                         double *values)
{
    tr_host_read_unmasked(reader, x, y, count, values);
    tr_host_mask_values(reader->job->mask, x, y, count, NAN, values);
}
