#include "sources/recorder.h"

#include "formats/tiff/recording.h"
#include "sources/source.h"

static bool add(tr_recorder *self, tr_tiff_recording *file, const tr_camera_frame *frame,
                tr_error *error)
{
    tr_image *image = tr_read_camera_frame(frame, &(tr_load_options){0}, error);
    const bool done = image && tr_tiff_recording_add(file, image, frame->buffer.time_ns, error);
    if (done && self->recorded++ == 0)
        memcpy(self->warnings, image->info.warnings, sizeof self->warnings);
    tr_image_unref(image);
    return done;
}

static bool add_all(tr_recorder *self, tr_tiff_recording *file, tr_error *error)
{
    tr_camera_place place = {.next = self->first};
    bool done = true;
    while (done && (self->most == 0 || self->recorded < self->most)) {
        const uint64_t expected = place.next;
        tr_camera_frame *frame;
        if (!tr_camera_next(self->camera, &place, &self->progress, &frame, error))
            return !(self->camera_failed = error->kind != TR_ERROR_CANCELLED);
        if (!frame && self->tell)
            self->tell(self->context, error->message);
        if (frame && self->recorded > 0)
            self->dropped += frame->number - expected;
        done = !frame || add(self, file, frame, error);
        tr_camera_frame_unref(frame);
    }
    return done;
}

bool tr_record(tr_recorder *recorder, tr_error *error)
{
    tr_tiff_recording *file = tr_tiff_recording_open(recorder->path, error);
    if (!file)
        return false;
    tr_error later;
    const bool added = add_all(recorder, file, error);
    return tr_tiff_recording_close(file, added ? error : &later) && added;
}
