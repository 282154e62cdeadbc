#include "app/models/preview.h"

#include "analysis/combining.h"
#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "analysis/units.h"
#include "model/luminance.h"

/* Finds the pixels' values, or with `picture` set, its standouts. */
typedef struct {
    TrPreview *preview; /* NULL once abandoned */
    tr_image *image;
    tr_arguments arguments;
    tr_pixel_values values;
    tr_picture picture;
    tr_progress progress;
    tr_standouts *standouts;
} preview_job;

struct _TrPreview {
    TrModel parent;
    TrMeasurements *measurements;
    TrFrame *frame;
    TrDeviceChoice *devices;
    TrDisplaySettings *display;
    TrView *view;
    tr_picture picture;     /* it holds a reference to each of its parts */
    tr_arguments arguments; /* those that it was made for */
    bool exact, has_values, keeps_contrast, has_unit;
    tr_standouts *standouts;
    preview_job *job;
};

static void set_picture(tr_picture *picture, tr_picture other)
{
    const tr_picture old = *picture;
    *picture = (tr_picture){tr_image_ref(other.image),    other.mix,
                            tr_image_ref(other.plane),    tr_mask_ref(other.usable),
                            tr_mask_ref(other.saturated), other.scaling};
    tr_image_unref(old.image);
    tr_image_unref(old.plane);
    tr_mask_unref(old.usable);
    tr_mask_unref(old.saturated);
}

/* The measurements meet the same trouble as this would, and report it. */
static void work(GTask *task, gpointer devices, gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable)
{
    preview_job *job = data;
    tr_error unused;
    g_task_return_boolean(
        task, job->picture.image
                  ? (job->standouts = tr_standouts_new(&job->picture, &job->progress, &unused)) != 0
                  : tr_evaluate_values(tr_device_choice_get_evaluator(devices), job->image,
                                       &job->arguments, &job->values, &unused));
}

static void take_values(TrPreview *self, const tr_pixel_values *values)
{
    const bool differs = values->correction != self->picture.plane ||
                         values->usable != self->picture.usable || !self->exact;
    set_picture(&self->picture, (tr_picture){self->picture.image, values->mix, values->correction,
                                             values->usable, values->saturated, values->scaling});
    self->exact = true;
    if (differs && !self->keeps_contrast && tr_model_get_flag(self->display, "automatic"))
        tr_display_settings_stretch(self->display, &self->picture);
    if (differs || values->saturated)
        tr_model_changed(self, NULL);
}

static void start_if_needed(TrPreview *self);

static void finish(G_GNUC_UNUSED GObject *devices, GAsyncResult *result, gpointer data)
{
    preview_job *job = data;
    TrPreview *self = job->preview;
    if (self) {
        self->job = NULL;
        self->has_values = true;
    }
    if (self && g_task_propagate_boolean(G_TASK(result), NULL)) {
        self->standouts = g_steal_pointer(&job->standouts);
        if (self->standouts)
            tr_model_changed(self, NULL);
        else
            take_values(self, &job->values);
        start_if_needed(self);
    }
    set_picture(&job->picture, (tr_picture){0});
    tr_image_unref(job->image);
    tr_arguments_clear(&job->arguments);
    tr_pixel_values_clear(&job->values);
    tr_standouts_free(job->standouts);
    g_free(job);
}

/* What the picture can do without waits for the profile, whose timing it would skew. */
static void start_if_needed(TrPreview *self)
{
    const bool may_wait =
        tr_measurement_is_stale(tr_measurements_find(self->measurements, TR_PROFILE));
    const bool needs_standouts =
        self->exact && !self->standouts && tr_view_get_viewport(self->view)->zoom < 1;
    if (!self->picture.image || self->job || (self->exact && may_wait) ||
        (self->has_values && !needs_standouts))
        return;
    tr_error unused;
    preview_job *job = self->job = g_new(preview_job, 1);
    *job = (preview_job){.preview = self, .image = tr_image_ref(self->picture.image)};
    tr_arguments_inherit(&job->arguments, &self->arguments, &unused);
    if (self->has_values)
        set_picture(&job->picture, self->picture);
    g_autoptr(GTask) task = g_task_new(self->devices, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, work);
}

static void forget(TrPreview *self)
{
    if (self->job) {
        self->job->preview = NULL;
        atomic_store(&self->job->progress.cancelled, true);
    }
    self->job = NULL;
    self->has_values = false;
    g_clear_pointer(&self->standouts, tr_standouts_free);
    tr_arguments_clear(&self->arguments);
}

/* Those of the profile's arguments that bear on a pixel's value. The caller clears them. */
static tr_arguments value_arguments(const tr_measurement *profile)
{
    const tr_syntax syntax = {{tr_value_parameters, tr_correction_parameters, tr_skip_parameters,
                               tr_unit_parameters, tr_combining_parameters}};
    tr_arguments arguments = {0};
    tr_error unused;
    for (const char *key = NULL; (key = tr_syntax_next_key(&syntax, key));) {
        const tr_arguments given = tr_arguments_of(&profile->arguments, key);
        tr_arguments_inherit(&arguments, &given, &unused);
    }
    tr_arguments_remove(&arguments, tr_parameter_scale.name);
    return arguments;
}

static void follow(TrPreview *self)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    const tr_measurement *profile =
        tr_analysis_find(tr_measurements_get_question(self->measurements), TR_PROFILE);
    if (!frame->image || !profile)
        return;
    tr_arguments arguments = value_arguments(profile);
    const bool same_values = tr_arguments_equal(&arguments, &self->arguments);
    if (same_values && frame->image == self->picture.image) {
        tr_arguments_clear(&arguments);
        start_if_needed(self);
        return;
    }
    forget(self);
    self->arguments = arguments;
    const bool alike = same_values && self->picture.image &&
                       tr_images_are_alike(self->picture.image, frame->image);
    tr_picture picture = {frame->image,
                          {.divisor = 1},
                          .plane = alike ? self->picture.plane : NULL,
                          .usable = alike ? self->picture.usable : NULL};
    const tr_values values = tr_values_for(tr_values_of(&arguments), &frame->image->info);
    tr_error unused;
    tr_mix_for(&values, &frame->image->info, &picture.mix, &unused);
    self->has_unit = tr_scaling_for(&arguments, &frame->image->info, &picture.scaling, &unused);
    /* These are part of the correction's plane, which only the evaluator can make. */
    const bool fused = picture.scaling.factor < 0 || tr_second_image_of(&arguments) ||
                       tr_given(&arguments, &tr_parameter_vignetting);
    if (fused || !self->has_unit)
        picture.scaling = alike ? self->picture.scaling : (tr_scaling){0};
    set_picture(&self->picture, picture);
    self->exact =
        !fused && !tr_skips_pixels(&arguments) && (picture.plane || !tr_is_corrected(&arguments));
    tr_display_settings_suit(self->display, &frame->image->info, tr_preview_get_unit(self)[0]);
    /* Through a stack, a change of brightness must show as one. */
    self->keeps_contrast = alike && frame->follows;
    if (!alike || (!self->keeps_contrast && tr_model_get_flag(self->display, "automatic")))
        tr_display_settings_stretch(self->display, &self->picture);
    start_if_needed(self);
    tr_model_changed(self, NULL);
}

const tr_picture *tr_preview_get_picture(TrPreview *self)
{
    return &self->picture;
}

const char *tr_preview_get_unit(TrPreview *self)
{
    return self->has_unit
               ? tr_unit_for_reading(tr_unit_for(&self->arguments, &self->picture.image->info))
               : "";
}

tr_words tr_preview_say_unit(TrPreview *self)
{
    return tr_say_value_unit(tr_preview_get_unit(self),
                             self->has_unit &&
                                 tr_is_estimate(&self->arguments, &self->picture.image->info));
}

bool tr_preview_is_exact(TrPreview *self)
{
    /* The view takes a new frame's size before the picture does, and the pointer may then be at a
     * pixel that the old picture lacks. */
    return self->exact && self->picture.image == tr_frame_get(self->frame)->image;
}

const tr_standouts *tr_preview_get_standouts(TrPreview *self)
{
    return self->standouts;
}

TrPreview *tr_preview_new(TrMeasurements *measurements, TrFrame *frame, TrDeviceChoice *devices,
                          TrDisplaySettings *display, TrView *view)
{
    TrPreview *self = g_object_new(tr_preview_get_type(), NULL);
    self->measurements = measurements;
    self->frame = frame;
    self->devices = devices;
    self->display = display;
    self->view = view;
    tr_model_follow(self, measurements, "changed", follow);
    tr_model_follow(self, view, "changed::viewport", start_if_needed);
    return self;
}

static void clear(GObject *object)
{
    forget(TR_PREVIEW(object));
    set_picture(&TR_PREVIEW(object)->picture, (tr_picture){0});
}

TR_DEFINE_MODEL(TrPreview, tr_preview, TR_CLEAR(clear))
