/* Choosing and clearing the dark frame and the flat field. */
#include "analysis/reading.h"
#include "app/actions/actions.h"
#include "app/dialogs/chooser.h"

static void use(TrWindow *window, const char *path, gconstpointer parameter)
{
    tr_named_files_choose(window->session->named_files, parameter, path);
}

static void choose_dark(TrWindow *window)
{
    tr_chooser_run(tr_image_chooser_new(window, _("Open Dark Frame")), use, &tr_parameter_dark);
}

static void choose_flat(TrWindow *window)
{
    tr_chooser_run(tr_image_chooser_new(window, _("Open Flat Field")), use, &tr_parameter_flat);
}

static void clear_dark(TrWindow *window)
{
    tr_document_set(window->session->document, NULL, "dark", NULL, NULL);
}

static void clear_flat(TrWindow *window)
{
    tr_document_set(window->session->document, NULL, "flat", NULL, NULL);
}

static void clear_both(TrWindow *window)
{
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set(&draft, NULL, "dark", NULL);
    tr_revision_set(&draft, NULL, "flat", NULL);
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
}

static bool is_corrected(TrWindow *window)
{
    return tr_is_corrected(tr_document_get_shared(window->session->document));
}

static const tr_action actions[] = {
    {"open-dark", N_("Subtract a Dark Frame…"), "<Control><Shift>d", TR_MENU_OPEN,
     .activate = choose_dark, .is_enabled = tr_window_has_image},
    {"open-flat", N_("Divide by a Flat Field…"), "<Control><Shift>f", TR_MENU_OPEN,
     .activate = choose_flat, .is_enabled = tr_window_has_image},
    {"clear-correction", N_("Clear the Correction"), NULL, TR_MENU_OPEN, .activate = clear_both,
     .is_enabled = is_corrected},
    {"clear-dark", N_("Clear the Dark Frame"), .activate = clear_dark, .is_enabled = is_corrected},
    {"clear-flat", N_("Clear the Flat Field"), .activate = clear_flat, .is_enabled = is_corrected},
};

const tr_action_group tr_actions_correct = {N_("Correct"), actions, .count = TR_COUNT(actions)};
