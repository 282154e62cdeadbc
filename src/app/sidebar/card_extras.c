#include "analysis/regions.h"
#include "app/models/curves.h"
#include "app/sidebar/card.h"
#include "app/widgets/field.h"
#include "base/number.h"

typedef struct {
    TrSession *session;
    tr_axis axis;
    tr_shape_kind kind;
} cursors_home;

/* Positions along one kind of profile mean nothing along another. */
static void follow_profile(gpointer data)
{
    cursors_home *home = data;
    const tr_result *profile = tr_curves_profile(home->session->plots);
    if (!profile || (tr_axis_of(&profile->arguments) == home->axis &&
                     tr_shape_of(&profile->arguments).kind == home->kind))
        return;
    home->axis = tr_axis_of(&profile->arguments);
    home->kind = tr_shape_of(&profile->arguments).kind;
    tr_curves_spread_cursors(home->session->plots);
}

static GtkWidget *cursors_hint_new(TrSession *session)
{
    GtkWidget *hint = tr_paragraph_new(_("Drag A and B on the plot."), "caption dim-label");
    const tr_result *profile = tr_curves_profile(session->plots);
    cursors_home *home = tr_state_new(hint, sizeof *home);
    home->session = session;
    if (profile)
        *home = (cursors_home){session, tr_axis_of(&profile->arguments),
                               tr_shape_of(&profile->arguments).kind};
    tr_on(session->measurements, "changed", hint, follow_profile, home);
    return hint;
}

static void show_edge_hint(gpointer hint)
{
    const TrSession *session = g_object_get_data(hint, "tr-session");
    const tr_result *result = tr_session_result(session, "mtf");
    gtk_widget_set_visible(hint, result && result->curve_count == 0 &&
                                     !tr_given(&result->arguments, &tr_parameter_region) &&
                                     !tr_has_named_regions(&result->arguments) &&
                                     tr_table_find(&result->table, "x") < 0);
}

static GtkWidget *edge_hint_new(TrSession *session)
{
    GtkWidget *hint = tr_paragraph_new(
        _("Drag a region across one slanted edge, or turn on Find the edges."), "caption");
    g_object_set_data(G_OBJECT(hint), "tr-session", session);
    tr_watch(session, "numbers", hint, show_edge_hint, hint);
    return hint;
}

static bool toggle_peak(gpointer data, const char *text)
{
    const TrSession *session = data;
    double position;
    return tr_parse_double(text, &position) && tr_curves_toggle_peak(session->plots, position, 1);
}

static GtkWidget *peak_edits_new(TrSession *session)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    GtkWidget *field = tr_field_attach(gtk_entry_new(), toggle_peak, session);
    g_object_set(field, "width-chars", 11, "placeholder-text", _("pixel"), NULL);
    tr_panel_add_row(box, _("Add or remove at"), field);
    tr_append(box, tr_paragraph_new(_("Or click the plot: on a dot to remove that peak, elsewhere "
                                      "to add one."),
                                    "caption dim-label"));
    return box;
}

static const tr_card_extras extras[] = {
    {"beam", .leading = "sd_x sd_y sd_d_major frames d_major d_minor d_86 knife_x knife_y "
                        "angle_deg ellipticity x y power fit_d_major fit_d_minor"},
    {"cursors", "dx dy area", .make = cursors_hint_new},
    {"defects", "x y kind", .is_list = true},
    {"glare", .leading = "dgp ugr illuminance sources"},
    {"m2", .is_stacked = true, .leading = "axis m2 waist_um z0_mm"},
    {"measure",
     .leading = "fwhm centroid edge_10_90 contrast uniformity fit_centre fit_sigma fit_fwhm"},
    {"mtf", .make = edge_hint_new},
    {"peaks", "position fwhm net_area share", true, .make = peak_edits_new},
    {"spectrum", "period amplitude floor", true, .listed = TR_PERIODS, "periods",
     tr_spectrum_chart_new},
    {"spot", "count sum centroid_x centroid_y net_sum", .steered = "above",
     .make = tr_spot_threshold_new},
    {"spots", "centroid_x centroid_y count sum", .is_list = true},
};

const tr_card_extras *tr_card_extras_of(const tr_operation *operation)
{
    static const tr_card_extras none;
    for (size_t i = 0; i < TR_COUNT(extras); i++)
        if (g_str_equal(extras[i].operation, operation->name))
            return &extras[i];
    return &none;
}
