#include "app/models/every_frame.h"

typedef struct {
    tr_every_frame *all;
    const uint32_t *counted; /* for each file */
    bool (*take)(void *context, tr_batch_item *item);
    void *context;
} forwarding;

void tr_every_frame_init(tr_every_frame *self, tr_sequence *sequence,
                         const tr_measurement *measurement, TrDeviceChoice *devices)
{
    *self = (tr_every_frame){.sequence = tr_sequence_ref(sequence),
                             .devices = g_object_ref(devices),
                             .stamps = g_new0(tr_stamp, sequence->count)};
    g_strlcpy(self->device, tr_device_choice_get_id(devices), sizeof self->device);
    tr_error error;
    if (!tr_analysis_flatten(&(tr_analysis){0}, measurement, &self->measurement, &error))
        g_error("%s", error.message);
}

void tr_every_frame_clear(tr_every_frame *self)
{
    tr_sequence_unref(self->sequence);
    tr_measurement_clear(&self->measurement);
    g_object_unref(self->devices);
    g_free(self->stamps);
}

static bool count_and_take(void *context, tr_batch_item *item)
{
    const forwarding *to = context;
    item->file += to->all->first_file;
    to->all->done++;
    /* The measurement may fix a plane, which leaves fewer frames than were counted. */
    if (item->frame == 0)
        to->all->total -= (uint64_t)to->counted[item->file] - MAX(item->frame_count, 1);
    return to->take(to->context, item);
}

bool tr_every_frame_run(tr_every_frame *self, bool (*take)(void *context, tr_batch_item *item),
                        void *context, tr_error *error)
{
    tr_sequence *sequence = self->sequence;
    g_autofree const char **paths = g_new(const char *, sequence->count);
    g_autofree uint32_t *counted = g_new(uint32_t, sequence->count);
    uint64_t total = 0;
    for (uint32_t file = self->first_file; file < sequence->count; file++) {
        if (!tr_progress_check(&self->progress, error))
            return false;
        paths[file] = sequence->files[file].path;
        self->stamps[file] = tr_stamp_of(paths[file]);
        /* A file that cannot be opened makes one item, which fails with the reason. */
        const uint32_t frames = tr_sequence_count_frames(sequence, file, &self->progress);
        self->has_stacks |= frames > 1;
        total += counted[file] = MAX(frames, 1);
    }
    self->total = total;
    const tr_batch batch = {.paths = paths + self->first_file,
                            .path_count = sequence->count - self->first_file,
                            .load = tr_load_options_of(&self->measurement.arguments),
                            .frames = {.is_slice = true, .step = 1},
                            .evaluator = tr_device_choice_get_evaluator(self->devices),
                            .measurements = &self->measurement,
                            .measurement_count = 1,
                            .device = self->device,
                            .progress = &self->progress,
                            .take = count_and_take,
                            .context = &(forwarding){self, counted, take, context}};
    return tr_batch_run(&batch, error);
}

double tr_every_frame_fraction(const tr_every_frame *self)
{
    const uint64_t total = self->total;
    return total ? (double)self->done / (double)total : 0;
}

char *tr_every_frame_name(const tr_every_frame *self, const tr_batch_item *item)
{
    g_autofree char *name = tr_display_name(item->path);
    return self->has_stacks ? g_strdup_printf(_("%s, frame %u"), name, item->frame)
                            : g_steal_pointer(&name);
}
