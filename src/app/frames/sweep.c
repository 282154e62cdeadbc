#include "app/frames/sweep.h"

#include "base/parallel.h"
#include "cli/channels.h"

#include <glib/gi18n.h>

/* Frames are decoded side by side only while together they hold less than this. */
#define MOST_BYTES ((size_t)128 << 20)
#define MOST_LANES 8

typedef struct {
    tr_place place;
    tr_frame_read read;
    tr_error error;
} lane;

typedef struct {
    tr_sweep *sweep;
    uint32_t *frame_counts;
    tr_place next;
    lane lanes[MOST_LANES];
} pass;

void tr_sweep_init(tr_sweep *sweep, tr_sequence *sequence, const tr_request *request)
{
    *sweep = (tr_sweep){.sequence = tr_sequence_ref(sequence), .request = *request};
    tr_correction_ref(request->correction);
}

void tr_sweep_clear(tr_sweep *sweep)
{
    tr_sequence_unref(sweep->sequence);
    tr_correction_unref(sweep->request.correction);
}

/* A file that cannot be opened counts as one frame, which will fail with the reason. */
static bool count_frames(tr_sweep *sweep, uint32_t *counts, tr_error *error)
{
    uint64_t total = 0;
    for (uint32_t file = sweep->first_file; file < sweep->sequence->count; file++) {
        if (!tr_progress_check(&sweep->progress, error))
            return false;
        const uint32_t frames = tr_sequence_count_frames(sweep->sequence, file, &sweep->progress);
        counts[file] = MAX(frames, 1);
        sweep->has_stacks |= frames > 1;
        total += counts[file];
    }
    sweep->total = total;
    return true;
}

static uint32_t fill_lanes(pass *self, uint32_t most)
{
    uint32_t count = 0;
    for (; count < most && self->next.file < self->sweep->sequence->count; count++) {
        self->lanes[count].place = self->next;
        if (++self->next.frame == self->frame_counts[self->next.file])
            self->next = (tr_place){self->next.file + 1, 0};
    }
    return count;
}

static void decode(void *context, uint32_t index, G_GNUC_UNUSED uint32_t thread)
{
    pass *self = context;
    lane *mine = &self->lanes[index];
    tr_sequence_read(self->sweep->sequence, mine->place, &self->sweep->progress, &mine->read,
                     &mine->error);
}

static uint32_t lanes_for(const tr_image *image)
{
    const size_t fitting = image ? MOST_BYTES / (image->row_bytes * image->info.height) : 1;
    return (uint32_t)CLAMP(fitting, 1, MIN(tr_thread_count(), MOST_LANES));
}

static bool measure(tr_sweep *sweep, tr_engine *engine, const lane *decoded, tr_sweep_visit *visit,
                    void *context, tr_error *error)
{
    tr_image *image = decoded->read.image;
    *error = decoded->error;
    sweep->stamp = decoded->read.stamp;
    tr_result *result = NULL;
    if (image && sweep->with_channels)
        result = tr_analyse_with_channels(engine, image, &sweep->request, &sweep->progress, error);
    else if (image)
        result = tr_analyse(engine, image, &sweep->request, &sweep->progress, error);
    const bool going =
        tr_progress_check(&sweep->progress, error) && visit(context, decoded->place, result, error);
    tr_result_unref(result);
    sweep->done++;
    return going;
}

bool tr_sweep_run(tr_sweep *sweep, tr_engine *engine, tr_sweep_visit *visit, void *context,
                  tr_error *error)
{
    g_autofree uint32_t *counts = g_new0(uint32_t, sweep->sequence->count);
    pass self = {.sweep = sweep, .frame_counts = counts, .next.file = sweep->first_file};
    bool going = count_frames(sweep, counts, error);
    for (uint32_t most = 1, count; going && (count = fill_lanes(&self, most));) {
        tr_parallel_for(count, decode, &self);
        most = lanes_for(self.lanes[count - 1].read.image);
        for (uint32_t i = 0; i < count; i++) {
            going = going && measure(sweep, engine, &self.lanes[i], visit, context, error);
            tr_image_unref(self.lanes[i].read.image);
        }
    }
    return going;
}

double tr_sweep_fraction(const tr_sweep *sweep)
{
    const uint64_t total = sweep->total;
    return total ? (double)sweep->done / (double)total : 0;
}

void tr_sweep_blame(const tr_sweep *sweep, tr_place place, tr_error *error)
{
    const tr_error cause = *error;
    g_autofree char *name = tr_display_name(sweep->sequence->files[place.file].path);
    if (sweep->has_stacks)
        tr_error_set(error, cause.kind, _("%s, frame %u: %s"), name, place.frame, cause.message);
    else
        tr_error_set(error, cause.kind, "%s: %s", name, cause.message);
}
