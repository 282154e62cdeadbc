/* The selected region's name, and its outline as numbers. */
#include "app/dialogs/dialogs.h"
#include "app/dialogs/form.h"
#include "app/models/region_edits.h"
#include "app/widgets/field.h"

#include <glib/gi18n.h>

#define MOST_NUMBERS 7

static const struct {
    const char *title;
    const char *numbers[MOST_NUMBERS + 1];
    double usual; /* of the last, if it may be left out */
} kinds[] = {
    [TR_OUTLINE_RECT] = {N_("Rectangle"), {"X", "Y", N_("Width"), N_("Height")}, 0},
    [TR_OUTLINE_CIRCLE] = {N_("Circle"), {"X", "Y", N_("Radius")}, 0},
    [TR_OUTLINE_ANNULUS] = {N_("Annulus"), {"X", "Y", N_("Inner radius"), N_("Outer radius")}, 0},
    [TR_OUTLINE_ELLIPSE] = {N_("Ellipse"),
                            {"X", "Y", N_("Radius along"), N_("Radius across"), N_("Angle (°)")},
                            0},
    [TR_OUTLINE_POLYGON] = {N_("Polygon"), {N_("X,Y,X,Y,…")}, 0},
    [TR_OUTLINE_GRID] = {N_("Grid"),
                         {"X", "Y", N_("Width"), N_("Height"), N_("Columns"), N_("Rows"),
                          N_("Share of each cell")},
                         1},
    [TR_OUTLINE_POINTS] = {N_("Points"),
                           {N_("Points (5, 9 or 13)"), N_("Radius"), N_("Margin, as a share")},
                           TR_USUAL_MARGIN},
};

static void apply(TrForm *form, TrSession *session, tr_revision *draft)
{
    TrRegionItem *item = g_object_get_data(G_OBJECT(form), "tr-region");
    const tr_argument *old = tr_region_item_get_argument(item);
    g_autofree char *kind =
        old->name ? g_strndup(old->text, strcspn(old->text, ":")) : g_strdup("rect");
    g_autofree char *name = tr_form_text(form, 0, false);
    g_autoptr(GString) text = g_string_new(kind);
    for (int i = 1; tr_form_field(form, i); i++) {
        g_autofree char *number = tr_form_text(form, i, !g_str_equal(kind, "polygon"));
        g_string_append_printf(text, "%c%s", i > 1 ? ',' : ':', number);
    }
    g_auto(tr_outline) outline = {0};
    /* On a command line, the name would end there. */
    if (strchr(name, '='))
        tr_error_set(&draft->error, TR_ERROR_USAGE, "%s", _("a name cannot hold ="));
    else if (tr_outline_parse(text->str, &outline, &draft->error))
        tr_put_region(session, draft, item, name[0] ? name : old->name, &outline);
    /* Only laying them all out finds a name that a cell, a point or a file's region has. */
    if (draft->error.kind == TR_ERROR_NONE)
        tr_region_set_unref(tr_region_set_new(&draft->analysis.shared,
                                              tr_image_bounds(tr_frame_get(session->frame)->image),
                                              &draft->error));
}

void tr_region_dialog_show(TrWindow *window)
{
    TrRegionItem *item = tr_region_list_get_selected(window->session->regions);
    const tr_argument *argument = tr_region_item_get_argument(item);
    g_auto(tr_outline) outline = {0};
    tr_show_outline(window->session, item, &outline);
    TrForm *form = tr_form_new(window, _(kinds[outline.kind].title), NULL, apply);
    g_object_set_data_full(G_OBJECT(form), "tr-region", g_object_ref(item), g_object_unref);
    g_autofree char *name = g_utf8_make_valid(argument->name ? argument->name : "", -1);
    gtk_editable_set_text(tr_form_add(form, _("Name"), NULL), name);
    for (size_t i = 0; kinds[outline.kind].numbers[i]; i++) {
        const double number = i < outline.count ? outline.numbers[i] : kinds[outline.kind].usual;
        gtk_editable_set_text(tr_form_add(form, _(kinds[outline.kind].numbers[i]), NULL),
                              outline.kind == TR_OUTLINE_POLYGON ? strchr(argument->text, ':') + 1
                                                                 : tr_field_number(number).text);
    }
    gtk_editable_select_region(tr_form_field(form, 0), 0, -1);
    gtk_window_present(GTK_WINDOW(form));
}
