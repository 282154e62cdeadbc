/* Choosing and clearing the dark frame and the flat field. */
#include "app/actions/actions.h"
#include "app/actions/chooser.h"
#include "app/frames/frames.h"

/* They are read as the image was, which is also what transect-cli does. */
static void use_dark(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    tr_window_load_correction(window, path, NULL, &window->session->document.options);
}

static void use_flat(TrWindow *window, const char *path, G_GNUC_UNUSED gconstpointer data)
{
    tr_window_load_correction(window, NULL, path, &window->session->document.options);
}

static void choose_dark(TrWindow *window)
{
    tr_chooser_run(tr_image_chooser_new(window, _("Open Dark Frame")), use_dark, NULL);
}

static void choose_flat(TrWindow *window)
{
    tr_chooser_run(tr_image_chooser_new(window, _("Open Flat Field")), use_flat, NULL);
}

static void clear_dark(TrWindow *window)
{
    tr_window_clear_correction(window, true, false);
}

static void clear_flat(TrWindow *window)
{
    tr_window_clear_correction(window, false, true);
}

static void clear_both(TrWindow *window)
{
    tr_window_clear_correction(window, true, true);
}

static bool is_corrected(TrWindow *window)
{
    return window->session->request.correction != NULL;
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
