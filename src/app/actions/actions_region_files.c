/* Regions and masks, from files and to them. */
#include "app/actions/actions.h"

#include "analysis/skipping.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/save.h"
#include "formats/regions/region_save.h"

static void use_file(TrWindow *window, const char *path, gconstpointer parameter)
{
    TrDocument *document = window->session->document;
    /* A rectangle without a name would become "1", as a label image's first region is. */
    if (parameter == &tr_parameter_rois && !tr_has_named_regions(tr_document_get_shared(document)))
        tr_document_set(document, NULL, tr_parameter_region.name, NULL, NULL);
    tr_named_files_choose(window->session->named_files, parameter, path);
}

static void import_regions(TrWindow *window)
{
    tr_chooser_run(tr_chooser_new(window, _("Import Regions"), GTK_FILE_CHOOSER_ACTION_OPEN),
                   use_file, &tr_parameter_rois);
}

static void load_mask(TrWindow *window)
{
    tr_chooser_run(tr_image_chooser_new(window, _("Open a Mask")), use_file, &tr_parameter_mask);
}

/* What a thread needs to write regions or a mask. */
typedef struct {
    tr_rect bounds;
    tr_arguments shared;
    tr_mask *mask;
} drawn;

static void free_drawn(gpointer data)
{
    drawn *self = data;
    tr_arguments_clear(&self->shared);
    tr_mask_unref(self->mask);
    g_free(self);
}

static bool write_regions(gpointer data, const char *path, tr_error *error)
{
    const drawn *self = data;
    tr_region_set *set = tr_region_set_new(&self->shared, self->bounds, error);
    const bool done =
        set && tr_check_rois_path(path, error) &&
        (tr_rois_may_replace(path) || tr_fail(error, TR_ERROR_IO, "%s",
                                              _("it does not hold regions that Transect wrote; "
                                                "choose another name, or delete it first"))) &&
        tr_save_rois(set->regions, path, error);
    tr_region_set_unref(set);
    return done;
}

static void save_regions(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    const TrSession *session = window->session;
    drawn job = {.bounds = tr_image_bounds(tr_frame_get(session->frame)->image)};
    tr_error error;
    if (!tr_save_begin(window, path, TR_SAVING_OTHER))
        return;
    if (!tr_arguments_inherit(&job.shared, tr_document_get_shared(session->document), &error))
        g_error("%s", error.message);
    tr_save_in_thread(window, path, write_regions, g_memdup2(&job, sizeof job), free_drawn);
}

static bool has_regions(TrWindow *window)
{
    return tr_region_list_get_count(window->session->regions) > 0;
}

static void export_regions(TrWindow *window)
{
    tr_chooser_run(tr_save_chooser_new(window, _("Export Regions for ImageJ"), NULL, "-RoiSet.zip"),
                   save_regions, NULL);
}

static bool has_mask(TrWindow *window)
{
    TrDocument *document = window->session->document;
    return tr_document_get_argument(document, NULL, tr_parameter_mask.name) ||
           tr_document_get_argument(document, NULL, tr_parameter_exclude.name);
}

static bool write_mask(gpointer data, const char *path, tr_error *error)
{
    const drawn *self = data;
    return self->mask
               ? tr_save_mask(self->mask, self->bounds.width, self->bounds.height, path, error)
               : tr_fail(error, TR_ERROR_INPUT, "%s", _("the mask is not yet applied"));
}

static void save_mask(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    const tr_picture *picture = tr_preview_get_picture(window->session->preview);
    if (!tr_save_begin(window, path, TR_SAVING_OTHER))
        return;
    const drawn job = {.bounds = tr_image_bounds(picture->image),
                       .mask = tr_preview_is_exact(window->session->preview)
                                   ? tr_mask_ref(picture->usable)
                                   : NULL};
    tr_save_in_thread(window, path, write_mask, g_memdup2(&job, sizeof job), free_drawn);
}

static void export_mask(TrWindow *window)
{
    tr_chooser_run(tr_save_chooser_new(window, _("Export the Mask"), NULL, "-mask.png"), save_mask,
                   NULL);
}

static void clear_mask(TrWindow *window)
{
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set(&draft, NULL, tr_parameter_mask.name, NULL);
    tr_revision_set(&draft, NULL, tr_parameter_exclude.name, NULL);
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
}

static const tr_action actions[] = {
    {"import-regions", N_("Import Regions…"), "<Control>i", .activate = import_regions,
     .is_enabled = tr_window_has_image},
    {"export-regions", N_("Export Regions for ImageJ…"), .activate = export_regions,
     .is_enabled = has_regions},
    {"open-mask", N_("Open a Mask…"), .activate = load_mask, .is_enabled = tr_window_has_image},
    {"export-mask", N_("Export the Mask…"), .activate = export_mask, .is_enabled = has_mask},
    {"clear-mask", N_("Clear the Mask and Exclusions"), .activate = clear_mask,
     .is_enabled = has_mask},
};

const tr_action_group tr_actions_region_files = {N_("Region Files"), actions,
                                                 .count = TR_COUNT(actions)};
