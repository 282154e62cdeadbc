#include "app/models/fitting.h"

#include "analysis/reading.h"
#include "analysis/units.h"
#include "app/models/question.h"
#include "model/luminance.h"

typedef struct {
    TrDocument *document;
    TrFrame *frame;
    TrMessages *messages;
    tr_rect bounds;         /* of the frame before; empty at first */
    bool implied_luminance; /* it was turned on because a file declared it */
    tr_stamp stamp;         /* of the file on screen; one that is read again is not new */
} fitting;

static void fit_values(const fitting *self, const tr_decoded *frame, tr_revision *draft)
{
    /* Glare is of the luminance, so the image and the plots beside it are too. */
    for (uint32_t i = 0; i < draft->analysis.count; i++)
        if (draft->analysis.measurements[i].operation->needs_luminance &&
            tr_luminance_basis_of(&frame->image->info) != TR_LUMINANCE_UNKNOWN &&
            !tr_given(&draft->analysis.shared, &tr_parameter_luminance))
            tr_revision_set(draft, NULL, "luminance", "true");
    tr_values values = tr_values_of(&draft->analysis.shared);
    tr_mix mix;
    tr_error error;
    if (!tr_mix_for(&(tr_values){.linear = values.linear}, &frame->image->info, &mix, &error)) {
        values.linear = false;
        tr_revision_set(draft, NULL, "linear", NULL);
        tr_messages_report(self->messages, TR_TOPIC_OTHER,
                           _("%s: %s, so the stored values are measured"), frame->name,
                           error.message);
    }
    if (!tr_mix_for(&values, &frame->image->info, &mix, &error)) {
        tr_revision_set(draft, NULL, "channel", NULL);
        tr_messages_report(self->messages, TR_TOPIC_OTHER, _("%s: %s, so its luma is measured"),
                           frame->name, error.message);
    }
}

/* Named regions are the user's work, so they stay as they are, and the results warn of them. */
static void fit_rectangle(const fitting *self, const tr_decoded *frame, tr_revision *draft)
{
    tr_selection selection = tr_revision_selection(draft);
    const tr_rect asked = selection.region;
    selection.region = tr_rect_intersect(asked, tr_image_bounds(frame->image));
    if (tr_has_named_regions(&draft->analysis.shared) || tr_rect_equal(asked, selection.region))
        return;
    tr_revision_select(draft, &selection);
    tr_messages_report(self->messages, TR_TOPIC_OTHER,
                       tr_rect_is_empty(selection.region)
                           ? _("%s: the region is outside the image, so all is measured")
                           : _("%s: the region was clipped to the image"),
                       frame->name);
}

static void fit(const fitting *self, tr_revision *draft)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    /* A saved analysis stays whole, and fails as it would in transect-cli. A frame that is about to
     * be read again may then have the channel that it now lacks. */
    if (frame->image && !tr_document_get_path(self->document) &&
        tr_is_read_as_asked(self->document, frame)) {
        fit_values(self, frame, draft);
        fit_rectangle(self, frame, draft);
    }
    tr_document_commit(self->document, draft, TR_EDIT_AMEND, NULL);
}

static void follow_document(const fitting *self)
{
    tr_revision draft = tr_document_draft(self->document);
    fit(self, &draft);
}

/* Files that have just been opened bring their own --raw and the like. Undo must not go back to
 * those of the files before. */
static void take_load_options(const fitting *self, const tr_decoded *frame)
{
    const tr_load_options asked = tr_load_options_of(tr_document_get_shared(self->document));
    if (frame->follows || tr_reads_alike(&asked, &frame->options, ""))
        return;
    tr_revision draft = tr_document_draft(self->document);
    tr_set_load_options(&draft.analysis.shared, &frame->options, &draft.error);
    tr_document_commit(self->document, &draft, TR_EDIT_AMEND, NULL);
    tr_document_forget_history(self->document);
}

/* A file that declares its luminance opens in cd/m², and one that does not must not then inherit
 * that. Undo would bring it back, so it starts afresh. */
static void take_luminance(fitting *self, const tr_image_info *info)
{
    const bool wanted = tr_suggests_luminance(tr_document_get_shared(self->document), info);
    const bool unwanted =
        self->implied_luminance && tr_luminance_basis_of(info) != TR_LUMINANCE_DECLARED;
    if (tr_document_get_path(self->document) || !(wanted || unwanted))
        return;
    self->implied_luminance = wanted;
    tr_revision draft = tr_document_draft(self->document);
    tr_revision_set(&draft, NULL, "luminance", wanted ? "true" : NULL);
    tr_document_commit(self->document, &draft, TR_EDIT_AMEND, NULL);
    tr_document_forget_history(self->document);
}

static void follow_frame(fitting *self)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    const bool is_first = tr_rect_is_empty(self->bounds);
    const bool resized = !is_first && !tr_rect_equal(self->bounds, tr_image_bounds(frame->image));
    self->bounds = tr_image_bounds(frame->image);
    take_load_options(self, frame);
    if (!frame->follows && !tr_stamp_equal(frame->stamp, self->stamp))
        take_luminance(self, &frame->image->info);
    self->stamp = frame->stamp;
    tr_revision draft = tr_document_draft(self->document);
    const bool drops_shape = resized && !tr_has_named_regions(&draft.analysis.shared) &&
                             !tr_document_get_path(self->document);
    if (drops_shape) {
        tr_revision_select(&draft, &(tr_selection){0});
        tr_revision_remove(&draft, "spot");
    }
    if (resized || (!is_first && !frame->follows)) {
        tr_revision_set(&draft, TR_HISTOGRAM, "bins", NULL);
        tr_revision_set(&draft, TR_HISTOGRAM, "range", NULL);
    }
    fit(self, &draft);
    if (drops_shape)
        tr_document_forget_history(self->document);
}

void tr_keep_document_fitting(TrDocument *document, TrFrame *frame, TrMessages *messages)
{
    fitting *self = g_new(fitting, 1);
    *self = (fitting){document, frame, .messages = messages};
    g_object_set_data_full(G_OBJECT(document), "tr-fitting", self, g_free);
    g_signal_connect_swapped(document, "changed", G_CALLBACK(follow_document), self);
    g_signal_connect_swapped(frame, "changed", G_CALLBACK(follow_frame), self);
}
