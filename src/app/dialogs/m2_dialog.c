/* The options of `m2` that have no default, and so must be known before it has a card. */
#include "app/dialogs/dialogs.h"

#include "app/dialogs/form.h"
#include "app/widgets/field.h"
#include "model/length.h"
#include "operations/operations.h"

#include <glib/gi18n.h>

enum {
    WAVELENGTH,
    POSITIONS,
    PIXEL_SIZE /* only if the image has none */
};

/* The first complaint stays, and names the field rather than the option. */
static void set(tr_revision *draft, const char *measurement, const char *name, const char *text,
                const char *complaint)
{
    if (draft->error.kind != TR_ERROR_NONE)
        return;
    tr_revision_set(draft, measurement, name, text);
    if (draft->error.kind != TR_ERROR_NONE)
        tr_error_set(&draft->error, TR_ERROR_USAGE, "%s", complaint);
}

static void apply(TrForm *form, TrSession *session, tr_revision *draft)
{
    g_autofree char *wavelength = tr_form_text(form, WAVELENGTH, true);
    g_autofree char *typed = tr_form_text(form, POSITIONS, false);
    g_autofree char *positions = tr_field_list(typed);
    g_autofree char *size =
        tr_form_field(form, PIXEL_SIZE) ? tr_form_text(form, PIXEL_SIZE, true) : NULL;
    const char *name = tr_revision_add(draft, &tr_operation_m2);
    set(draft, name, "wavelength", wavelength,
        _("type the wavelength with its unit, such as 633 nm"));
    set(draft, name, "z", positions, _("type three or more positions, with spaces between them"));
    if (size)
        set(draft, NULL, "scale", size, _("type the pixel size with its unit, such as 3.45 µm"));
    g_object_set(session->view, "sidebar", TRUE, NULL);
}

static void add_field(TrForm *form, const char *label, const char *example)
{
    gtk_entry_set_placeholder_text(tr_form_add(form, label, NULL), example);
}

void tr_m2_dialog_show(TrWindow *window)
{
    TrForm *form = tr_form_new(window, _("Beam Quality"),
                               _("Give each open frame’s position along the beam, in the frames’ "
                                 "order. Take about five near the waist, and five far from it."),
                               apply);
    add_field(form, _("Wavelength"), _("such as 633 nm"));
    add_field(form, _("Positions, mm"), _("such as 100 120 140 …"));
    if (!isfinite(tr_length_ratio(window->session->scale.unit, "um")))
        add_field(form, _("Pixel size"), _("such as 3.45 µm"));
    gtk_window_present(GTK_WINDOW(form));
}
