/* Makes a job ready for the loops to read. */
#include "backends/host/internal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const tr_host_loops *chosen_loops = &tr_host_loops_baseline;

/* TRANSECT_VECTORS makes the processor act as a lesser one. */
static void choose_loops(void)
{
#ifdef __x86_64__
    const char *wanted = getenv("TRANSECT_VECTORS");
    if ((wanted && strcmp(wanted, "sse2") == 0) || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return;
    const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") &&
                      !(wanted && strcmp(wanted, "avx2") == 0);
    chosen_loops = wide ? &tr_host_loops_avx512 : &tr_host_loops_avx2;
#endif
}

const tr_host_loops *tr_host_best_loops(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_loops);
    return chosen_loops;
}

static tr_host_pixels pixels_of(const tr_job *job)
{
    const tr_image *image = job->image;
    tr_host_pixels pixels = {.pixels = image->pixels,
                             .strip = tr_job_strip(job),
                             .sample_bytes = (uint32_t)tr_sample_size(image->info.sample),
                             .channels = image->info.channels};
    pixels.strip.pitch = image->row_bytes;
    if (job->correction) {
        pixels.correction = job->correction->pixels;
        pixels.strip.correction_pitch = job->correction->row_bytes;
    }
    if (job->mask) {
        pixels.mask = (const uint8_t *)job->mask->words;
        pixels.strip.mask_pitch = job->mask->row_words * sizeof *job->mask->words;
        pixels.strip.mask_top_row = (uint32_t)job->mask->box.y;
    }
    return pixels;
}

bool tr_host_reader_open(tr_host *host, const tr_job *job, tr_host_reader *reader, tr_error *error)
{
    const tr_image_info *info = &job->image->info;
    *reader = (tr_host_reader){job, pixels_of(job), tr_host_best_loops()};
    if (!job->mix.linear)
        return true;
    if (!host->decoded || host->decoded_full_scale != info->full_scale ||
        !tr_transfer_equal(&host->decoded_transfer, &info->transfer)) {
        free(host->decoded);
        host->decoded = tr_transfer_table_new(&info->transfer, info->full_scale, error);
        host->decoded_transfer = info->transfer;
        host->decoded_full_scale = info->full_scale;
    }
    reader->pixels.decoded = host->decoded;
    return reader->pixels.decoded != NULL;
}
