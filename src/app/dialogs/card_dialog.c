/* Asks for what an operation cannot do without, and then adds its card. */
#include "app/dialogs/dialogs.h"

#include "analysis/reading.h"
#include "app/base/wording.h"
#include "app/dialogs/form.h"
#include "app/widgets/control.h"
#include "app/widgets/field.h"
#include "model/length.h"

#include <glib/gi18n.h>

#define OPERATION "tr-operation"
#define PARAMETER "tr-parameter"

static const char *title_of(const tr_parameter *parameter)
{
    return parameter == &tr_parameter_scale ? _("Pixel size") : tr_control_title(parameter->name);
}

static void apply(TrForm *form, TrSession *session, tr_revision *draft)
{
    const char *card = tr_revision_add(draft, g_object_get_data(G_OBJECT(form), OPERATION));
    for (int i = 0; draft->error.kind == TR_ERROR_NONE && tr_form_field(form, i); i++) {
        const tr_parameter *parameter = g_object_get_data(tr_form_field(form, i), PARAMETER);
        const bool is_list = parameter->kind == TR_PARAMETER_NUMBERS;
        g_autofree char *typed = tr_form_text(form, i, !is_list);
        g_autofree char *list = is_list ? tr_field_list(typed) : NULL;
        tr_revision_set(draft, parameter == &tr_parameter_scale ? NULL : card, parameter->name,
                        is_list ? list : typed);
        /* The message names the field, and not the option. */
        if (draft->error.kind != TR_ERROR_NONE)
            tr_error_set(&draft->error, TR_ERROR_USAGE, _("“%s” needs %s"), title_of(parameter),
                         parameter->expected);
    }
    g_object_set(session->view, "sidebar", TRUE, NULL);
}

static void add_field(TrForm *form, const tr_parameter *parameter)
{
    GObject *entry = tr_form_add(form, title_of(parameter), NULL);
    g_autofree char *help = tr_sentence(parameter->help);
    g_object_set(entry, "placeholder-text", parameter->expected, "tooltip-text", help,
                 "width-chars", 40, NULL);
    g_object_set_data(entry, PARAMETER, (gpointer)parameter);
}

void tr_card_dialog_show(TrWindow *window, const tr_operation *operation)
{
    TrForm *form = tr_form_new(window, operation->title, operation->summary, apply);
    g_object_set_data(G_OBJECT(form), OPERATION, (gpointer)operation);
    for (const tr_parameter *const *each = operation->needed; *each; each++)
        add_field(form, *each);
    if (operation->needs_pixel_size &&
        !isfinite(tr_length_ratio(window->session->scale.unit, "um")))
        add_field(form, &tr_parameter_scale);
    gtk_window_present(GTK_WINDOW(form));
}
