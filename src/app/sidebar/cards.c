/* What is on each card but the spectrum's. */
#include "app/sidebar/card.h"

#include "app/widgets/field.h"
#include "base/number.h"

typedef struct {
    TrSession *session;
    GtkWidget *field;
    uint32_t cursor;
} number_field;

static number_field *add_field(tr_card *card, const char *title, const char *tooltip,
                               tr_field_store *store)
{
    number_field *self = g_new0(number_field, 1);
    *self = (number_field){card->session, .field = tr_field_new(store, self)};
    g_object_set_data_full(G_OBJECT(self->field), "number-field", self, g_free);
    g_object_set(self->field, "width-chars", 8, "max-width-chars", 8, "tooltip-text", tooltip,
                 NULL);
    tr_card_add_control(card, title, self->field);
    return self;
}

static bool store_prominence(gpointer data, const char *text)
{
    const number_field *self = data;
    tr_error unused;
    return tr_document_set(self->session->document, "peaks", "prominence", text[0] ? text : NULL,
                           &unused);
}

static void show_prominence(gpointer data)
{
    const number_field *self = data;
    const double least =
        tr_document_get_number(self->session->document, "peaks", "prominence", NAN);
    tr_field_show(self->field, isnan(least) ? "" : tr_field_number(least).text);
}

tr_card *tr_card_peaks(TrSession *session)
{
    static const tr_list_column columns[] = {
        {N_("At"), "position", true},
        {N_("Height"), "height", false},
        {N_("Prominence"), "prominence", false},
        {N_("FWHM"), "fwhm", false},
    };
    tr_card *card = tr_card_new(session, "peaks", _("Peaks"));
    tr_card_add_dips(card);
    number_field *least =
        add_field(card, _("Least prominence"), _("Leave Empty for What Stands Out of the Noise"),
                  store_prominence);
    gtk_entry_set_placeholder_text(GTK_ENTRY(least->field), _("auto"));
    tr_watch(session->document, "changed", least->field, show_prominence, least);
    tr_card_add_list(card, "peaks", columns, TR_COUNT(columns), "prominence");
    return card;
}

tr_card *tr_card_summary(TrSession *session)
{
    static const tr_number_row rows[] = {
        {N_("FWHM"), N_("The Main Peak’s Width, Halfway Up From Its Baseline"), "fwhm",
         .kind = TR_NUMBER_LENGTH},
        {N_("Centroid"), N_("Weighted by the Height Above the Baseline"), "centroid",
         .kind = TR_NUMBER_LENGTH},
        {N_("Edge, 10–90 %"), N_("The Distance Over Which a Step Rises"), "edge_10_90",
         .kind = TR_NUMBER_LENGTH},
        {N_("Contrast"), N_("(max − min) / (max + min)"), .column = "contrast"},
        {N_("Uniformity"), N_("min / max"), .column = "uniformity"},
        {.title = N_("Gaussian fit")},
        {N_("Centre"), N_("With Its Standard Error"), "fit_centre", .kind = TR_NUMBER_LENGTH},
        {N_("σ"), N_("With Its Standard Error"), "fit_sigma", .kind = TR_NUMBER_LENGTH},
        {N_("Fitted FWHM"), N_("2.3548 σ"), "fit_fwhm", .kind = TR_NUMBER_LENGTH},
        {N_("Amplitude"), N_("With Its Standard Error"), .column = "fit_amplitude"},
        {N_("Offset"), N_("With Its Standard Error"), .column = "fit_offset"},
        {N_("Residual"), N_("The sd of What the Fit Leaves"), .column = "fit_residual"},
    };
    tr_card *card = tr_card_new(session, "measure", _("Width and Fit"));
    tr_card_add_dips(card);
    tr_card_add_numbers(card, rows, TR_COUNT(rows));
    return card;
}

static bool store_cursor(gpointer data, const char *text)
{
    const number_field *self = data;
    double position;
    if (!tr_parse_double(text, &position) || !(fabs(position) <= 4 * TR_MAX_COORDINATE))
        return false;
    tr_curves_move_cursor(self->session->plots, self->cursor, position, TR_EDIT_ONCE);
    return true;
}

static void show_cursor(gpointer data)
{
    const number_field *self = data;
    const double *cursors = tr_curves_cursors(self->session->plots);
    tr_field_show(self->field, cursors ? tr_field_number(cursors[self->cursor]).text : "");
}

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

tr_card *tr_card_cursors(TrSession *session)
{
    static const tr_number_row rows[] = {
        {N_("Δx"), N_("From A to B"), "dx", .kind = TR_NUMBER_LENGTH},
        {N_("Δy"), N_("The Mean at B, Less That at A"), .column = "dy"},
        {N_("Area"), N_("Between the Means and Zero, From A to B"), "area", .kind = TR_NUMBER_AREA},
    };
    tr_card *card = tr_card_new(session, "cursors", _("Cursors"));
    for (uint32_t cursor = 0; cursor < 2; cursor++) {
        number_field *at =
            add_field(card, cursor ? _("B, in pixels") : _("A, in pixels"),
                      _("Type a Position, or Drag the Cursor on the Plot"), store_cursor);
        at->cursor = cursor;
        tr_watch(session->document, "changed", at->field, show_cursor, at);
    }
    tr_card_add_numbers(card, rows, TR_COUNT(rows));
    cursors_home *home = tr_state_new(card->numbers, sizeof *home);
    home->session = session;
    tr_watch(session->measurements, "changed", card->numbers, follow_profile, home);
    return card;
}

tr_card *tr_card_beam(TrSession *session)
{
    static const tr_number_row rows[] = {
        {.title = N_("Second moments (D4σ)")},
        {N_("Major diameter"), N_("D4σ Along the Long Axis"), "d_major", .kind = TR_NUMBER_LENGTH},
        {N_("Minor diameter"), N_("D4σ Along the Short Axis"), "d_minor", .kind = TR_NUMBER_LENGTH},
        {N_("Angle"), N_("Of the Long Axis, Anticlockwise From x"), "angle_deg",
         .kind = TR_NUMBER_DEGREES},
        {N_("Ellipticity"), N_("Minor Over Major"), .column = "ellipticity"},
        {N_("Diameter along x"), N_("D4σ"), "d_x", .kind = TR_NUMBER_LENGTH},
        {N_("Diameter along y"), N_("D4σ"), "d_y", .kind = TR_NUMBER_LENGTH},
        {N_("Centre x"), N_("The Centroid"), "x", .kind = TR_NUMBER_LENGTH},
        {N_("Centre y"), N_("The Centroid"), "y", .kind = TR_NUMBER_LENGTH},
        {N_("Power"), N_("The Sum Above the Background, in the Dashed Area"), .column = "power"},
        {N_("Background"), N_("The Level That Is Subtracted"), .column = "background"},
        {.title = N_("Fitted Gaussian (1/e²)")},
        {N_("Fitted major"), N_("The Diameter Along the Long Axis"), "fit_d_major",
         .kind = TR_NUMBER_LENGTH},
        {N_("Fitted minor"), N_("The Diameter Along the Short Axis"), "fit_d_minor",
         .kind = TR_NUMBER_LENGTH},
        {N_("Fitted angle"), N_("Of the Long Axis, Anticlockwise From x"), "fit_angle_deg",
         .kind = TR_NUMBER_DEGREES},
        {N_("Fitted centre x"), N_("Of the Gaussian"), "fit_x", .kind = TR_NUMBER_LENGTH},
        {N_("Fitted centre y"), N_("Of the Gaussian"), "fit_y", .kind = TR_NUMBER_LENGTH},
    };
    tr_card *card = tr_card_new(session, "beam", _("Beam"));
    tr_card_add_numbers(card, rows, TR_COUNT(rows));
    return card;
}

tr_card *tr_card_uniformity(TrSession *session)
{
    static const tr_number_row rows[] = {
        {N_("Column sd"), N_("Apart From Pixel Noise, and as a Share of the Mean"), "column_sd",
         .percent_column = "column_percent"},
        {N_("Row sd"), N_("Apart From Pixel Noise, and as a Share of the Mean"), "row_sd",
         .percent_column = "row_percent"},
        {N_("Pixel sd"), N_("Fixed Pattern and Temporal Noise Together"), "pixel_sd",
         .percent_column = "pixel_percent"},
        {N_("Mean level"), N_("Of the Pixels That Are Measured"), .column = "mean"},
    };
    tr_card *card = tr_card_new(session, "uniformity", _("Non-uniformity"));
    tr_card_add_numbers(card, rows, TR_COUNT(rows));
    return card;
}
