/* Choosing and clearing the files that go with the image, such as a dark frame. */
#include "app/actions/actions.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/dialogs.h"
#include "app/widgets/control.h"

static void use(TrWindow *window, const char *path, gconstpointer parameter)
{
    tr_named_files_choose(window->session->named_files, parameter, path);
}

static void choose_file(TrWindow *window, const char *name)
{
    const tr_parameter *parameter = tr_syntax_find(&tr_shared_syntax, name);
    g_autofree char *title = g_strdup_printf(_("Open: %s"), tr_control_title(name));
    if (parameter && parameter->kind == TR_PARAMETER_PATH)
        tr_chooser_run(tr_image_chooser_new(window, title), use, parameter);
}

static void clear_file(TrWindow *window, const char *name)
{
    tr_document_set(window->session->document, NULL, name, NULL, NULL);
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
    {"choose-file", N_("Choose a File, by Its Option's Name"), .choose = choose_file,
     .is_enabled = tr_window_has_image},
    {"open-dark", N_("Subtract a Dark Frame…"), "<Control><Shift>d", TR_MENU_OPEN,
     .subject = "dark", .choose = choose_file, .is_enabled = tr_window_has_image},
    {"open-flat", N_("Divide by a Flat Field…"), "<Control><Shift>f", TR_MENU_OPEN,
     .subject = "flat", .choose = choose_file, .is_enabled = tr_window_has_image},
    {"clear-correction", N_("Clear the Correction"), NULL, TR_MENU_OPEN, .activate = clear_both,
     .is_enabled = is_corrected},
    {"calibrate", N_("Calibrate with a Meter…"), "<Control>k", TR_MENU_MAIN,
     .activate = tr_calibrate_dialog_show, .is_enabled = tr_window_has_image},
    {"clear-dark", N_("Clear the Dark Frame"), .subject = "dark", .choose = clear_file,
     .is_enabled = is_corrected},
    {"clear-flat", N_("Clear the Flat Field"), .subject = "flat", .choose = clear_file,
     .is_enabled = is_corrected},
};

const tr_action_group tr_actions_correct = {N_("Correct"), actions, .count = TR_COUNT(actions)};
