#include "app/models/frame.h"

struct _TrFrame {
    TrModel parent;
    tr_decoded decoded;
};

const tr_decoded *tr_frame_get(TrFrame *self)
{
    return &self->decoded;
}

void tr_frame_set(TrFrame *self, tr_decoded *decoded)
{
    tr_decoded_clear(&self->decoded);
    self->decoded = *decoded;
    *decoded = (tr_decoded){0};
    tr_model_changed(self, NULL);
}

static void clear(GObject *object)
{
    tr_decoded_clear(&TR_FRAME(object)->decoded);
}

TR_DEFINE_MODEL(
    TrFrame, tr_frame, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"name", G_TYPE_STRING, offsetof(TrFrame, decoded.name), TR_READ_ONLY},
                  {"index", G_TYPE_UINT, offsetof(TrFrame, decoded.frame), TR_READ_ONLY},
                  {"count", G_TYPE_UINT, offsetof(TrFrame, decoded.frame_count), TR_READ_ONLY}))
