#include "app/models/frame.h"

struct _TrFrame {
    TrModel parent;
    tr_decoded decoded;
};

G_DEFINE_FINAL_TYPE(TrFrame, tr_frame, tr_model_get_type())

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

static void finalize(GObject *object)
{
    tr_decoded_clear(&TR_FRAME(object)->decoded);
    G_OBJECT_CLASS(tr_frame_parent_class)->finalize(object);
}

static void tr_frame_class_init(TrFrameClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    TR_PROPERTIES(klass, {"name", G_TYPE_STRING, offsetof(TrFrame, decoded.name), TR_READ_ONLY},
                  {"index", G_TYPE_UINT, offsetof(TrFrame, decoded.frame), TR_READ_ONLY},
                  {"count", G_TYPE_UINT, offsetof(TrFrame, decoded.frame_count), TR_READ_ONLY});
}

static void tr_frame_init(G_GNUC_UNUSED TrFrame *self)
{
}
