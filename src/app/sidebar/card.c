#include "app/sidebar/card.h"

#include "app/models/accumulation.h"
#include "app/models/curves.h"
#include "app/plots/theme.h"
#include "app/widgets/control.h"
#include "app/widgets/part.h"
#include "app/widgets/table_view.h"
#include "operations/curve.h"
#include "render/draw/result_chart.h"

/* How much is shown until more is asked for. */
#define FIRST_CONTROLS 3
#define FIRST_NUMBERS 8
#define FIRST_COLUMNS 3

G_DECLARE_FINAL_TYPE(TrCard, tr_card, TR, CARD, GtkBox)

struct _TrCard {
    GtkBox parent;
    TrSession *session;
    TrMeasurement *measurement;
    const tr_operation *operation;
    tr_card_extras extras;
    GtkWidget *title, *export, *close, *summary, *axis, *controls, *more_controls, *notice, *answer,
        *region, *chart, *drawing, *numbers, *scroller, *explanation, *status, *open;
    GtkColumnView *list;
    GtkToggleButton *columns, *rows, *explain, *more;
};

static void explain(const TrCard *self, const tr_shown_column *columns, size_t count)
{
    g_autoptr(GString) markup = g_string_new("");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *line = g_markup_printf_escaped("<b>%s</b>  %s\n", columns[i].title,
                                                        columns[i].help ? columns[i].help : "");
        g_string_append(markup, line);
    }
    gtk_label_set_markup(GTK_LABEL(self->explanation), g_strchomp(markup->str));
}

static void show_result(const TrCard *self, tr_result *result)
{
    tr_shown_column columns[TR_MAX_COLUMNS];
    const size_t rows = result ? tr_table_row_count(&result->table) : 0;
    const bool is_list = rows > 1 ? !self->extras.is_stacked : rows == 1 && self->extras.is_list;
    const char *leading = self->extras.leading ? self->extras.leading : "";
    size_t first = 0;
    const size_t all =
        rows ? tr_shown_columns(self->operation, result, leading, columns, &first) : 0;
    if (first == 0)
        first = MIN(all, is_list ? FIRST_COLUMNS : FIRST_NUMBERS);
    const size_t count = gtk_toggle_button_get_active(self->more) ? all : first;
    tr_card_show_numbers(self->numbers, result, columns, is_list ? 0 : count);
    tr_table_view_show(self->list, is_list ? result : NULL, columns, count);
    gtk_widget_set_visible(self->scroller, is_list);
    gtk_widget_set_visible(GTK_WIDGET(self->more),
                           all > first || gtk_widget_get_first_child(self->more_controls));
    if (gtk_toggle_button_get_active(self->explain))
        explain(self, columns, count);
}

/* Says whose numbers these are, and whether any region's are outside their limits. */
static void show_region(const TrCard *self)
{
    const tr_result *all = tr_measurement_get_result(self->measurement);
    const char *selected = tr_document_get(self->session->document)->selected;
    const bool has_regions = all && tr_table_find(&all->table, "roi") >= 0;
    const bool fails = all && all->fails_limits;
    g_autofree char *text = !has_regions ? g_strdup("")
                            : selected   ? g_strdup_printf(_("Region %s. "), selected)
                                         : g_strdup(_("Select a region to see its numbers. "));
    const tr_result *own = tr_measurement_get_selected(self->measurement);
    tr_label_printf(self->region, "%s%s", text,
                    !fails                      ? ""
                    : own && !own->fails_limits ? _("Another region fails a limit.")
                                                : _("A limit is not met."));
    gtk_widget_set_visible(self->region, has_regions || fails);
}

static void draw_chart(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TrCard *self = data;
    const tr_result *all = tr_measurement_get_result(self->measurement);
    const tr_plot_theme theme = tr_plot_theme_of(GTK_WIDGET(area));
    if (all)
        tr_draw_result_chart(cr, &theme, (tr_point){width, height}, self->operation->chart, all,
                             tr_document_get(self->session->document)->selected);
}

/* A region in which nothing was found has no rows, but neither has one that is yet to be measured.
 */
static bool found_none(const TrCard *self, const tr_result *all)
{
    const tr_card_extras *extras = tr_card_extras_of(self->operation);
    if (!extras->is_list || extras->listed)
        return false;
    return all->table.cell_count == 0 || (tr_document_get(self->session->document)->selected &&
                                          !tr_measurement_get_selected(self->measurement) &&
                                          !tr_measurement_is_stale(self->measurement));
}

static void update(gpointer data)
{
    const TrCard *self = data;
    const TrSession *session = self->session;
    TrMeasurement *listed =
        self->extras.listed ? tr_session_find(session, self->extras.listed) : self->measurement;
    gtk_widget_set_visible(self->axis, tr_reads_profile(self->operation) &&
                                           session->selection.shape.kind == TR_SHAPE_REGION);
    gtk_toggle_button_set_active(tr_curves_use_rows(session->plots) ? self->rows : self->columns,
                                 TRUE);
    const tr_result *all = tr_measurement_get_result(self->measurement);
    gtk_widget_set_visible(self->chart, all && all->curve_count > 0);
    gtk_widget_queue_draw(self->chart);
    const bool reading = tr_accumulation_is_running(self->measurement);
    const bool none = all && found_none(self, all);
    gtk_widget_set_sensitive(self->export, all && !reading);
    gtk_widget_set_sensitive(self->open, all && !reading);
    gtk_widget_set_visible(self->open, tr_operation_makes_image(self->operation));
    gtk_widget_set_visible(self->status, reading || none);
    tr_label_printf(self->status, "%s",
                    reading ? _("Reading all the frames…")
                    : none  ? _("None found.")
                            : "");
    tr_panel_show_state(self->measurement, self->answer, self->notice);
    show_region(self);
    show_result(self, tr_measurement_get_selected(listed));
}

static void choose_axis(const TrCard *self)
{
    const bool rows = gtk_toggle_button_get_active(self->rows);
    if (rows != tr_curves_use_rows(self->session->plots))
        tr_curves_set_rows(self->session->plots, rows);
}

static void export(TrCard *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.export-measurement", "s",
                               tr_measurement_get_name(self->measurement));
}

static void remove_measurement(const TrCard *self)
{
    tr_revision draft = tr_document_draft(self->session->document);
    tr_revision_remove(&draft, tr_measurement_get_name(self->measurement));
    tr_document_commit(self->session->document, &draft, TR_EDIT_ONCE, NULL);
}

/* The tools on the image and the controls of the plots see to the others. */
static bool needs_control(const TrCard *self, const tr_parameter *parameter)
{
    static const char *const elsewhere[] = {"axis",      "line",    "width", "radial", "plot",
                                            "normalise", "compare", "align", NULL};
    return parameter->repeats == 0 && parameter->kind != TR_PARAMETER_PATH &&
           !g_strv_contains(elsewhere, parameter->name) &&
           g_strcmp0(parameter->name, self->extras.steered) != 0;
}

static void add_controls(const TrCard *self)
{
    const char *name = tr_measurement_get_name(self->measurement);
    size_t count = 0;
    for (const tr_parameter *const *each = self->operation->parameters; each && *each; each++)
        if (needs_control(self, *each))
            tr_control_add(count++ < FIRST_CONTROLS ? self->controls : self->more_controls,
                           self->session->document, *each == &tr_parameter_dips ? TR_CURVES : name,
                           (*each)->name);
    gtk_widget_set_visible(self->controls, count > 0);
}

static GtkWidget *card_new(TrSession *session, TrMeasurement *measurement)
{
    const char *name = tr_measurement_get_name(measurement);
    TrCard *self = g_object_new(tr_card_get_type(), NULL);
    self->session = session;
    self->measurement = measurement;
    self->operation = tr_revision_find(tr_document_get(session->document), name)->operation;
    self->extras = *tr_card_extras_of(self->operation);
    if (tr_session_find(session, self->operation->name) != measurement)
        self->extras = (tr_card_extras){.leading = self->extras.leading,
                                        .is_stacked = self->extras.is_stacked};
    g_autofree char *title = g_str_equal(name, self->operation->name)
                                 ? g_strdup(self->operation->title)
                                 : g_strdup_printf("%s · %s", self->operation->title, name);
    tr_label_printf(self->title, "%s", title);
    tr_label_printf(self->summary, "%s.", self->operation->summary);
    tr_widget_describe(self->export, tr_say(_("Export %s"), title).text);
    tr_widget_describe(self->close, tr_say(_("Close %s"), title).text);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(self->open), "s", name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->open), "win.open-result");
    add_controls(self);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->chart), draw_chart, self, NULL);
    if (self->extras.make)
        adw_bin_set_child(ADW_BIN(self->drawing), self->extras.make(session));
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

/* A new card goes to the top, where it can be seen. */
static void add_card(GtkWidget *box, TrSession *session, TrMeasurement *measurement)
{
    for (GtkWidget *card = gtk_widget_get_first_child(box); card;
         card = gtk_widget_get_next_sibling(card))
        if (TR_CARD(card)->measurement == measurement)
            return;
    gtk_box_prepend(GTK_BOX(box), card_new(session, measurement));
    tr_widget_reveal(box);
}

typedef struct {
    TrSession *session;
    GtkWidget *box;
    bool tabled[2]; /* the measurements of the Regions table's rows and summary need no card */
} card_list;

/* A limit, a background or a reference adds a `stats`, which the Regions table already shows. It
 * gets no card when that is taken away again, either. */
static bool is_tabled(card_list *self, const tr_revision *revision, const tr_measurement *each)
{
    const bool summary = each == tr_revision_table(revision, true);
    if (!summary && each != tr_revision_table(revision, false))
        return false;
    self->tabled[summary] |= tr_revision_table(revision, true) ||
                             tr_arguments_of(&each->arguments, "limit").count > 0 ||
                             tr_revision_argument(revision, each->name, "background") ||
                             tr_revision_argument(revision, each->name, "reference");
    return self->tabled[summary] && tr_has_named_regions(&revision->analysis.shared);
}

/* Another analysis may have given a card's name to another operation. */
static void follow_list(gpointer data)
{
    card_list *self = data;
    const tr_revision *revision = tr_document_get(self->session->document);
    const tr_analysis *analysis = &revision->analysis;
    for (GtkWidget *card = gtk_widget_get_first_child(self->box), *next; card; card = next) {
        next = gtk_widget_get_next_sibling(card);
        const tr_measurement *found =
            tr_analysis_find(analysis, tr_measurement_get_name(TR_CARD(card)->measurement));
        if (!found || found->operation != TR_CARD(card)->operation)
            gtk_box_remove(GTK_BOX(self->box), card);
    }
    for (size_t summary = 0; summary < TR_COUNT(self->tabled); summary++)
        self->tabled[summary] &= tr_revision_table(revision, summary) != NULL;
    for (uint32_t i = 0; i < analysis->count; i++)
        if (!is_tabled(self, revision, &analysis->measurements[i]))
            add_card(self->box, self->session,
                     tr_session_find(self->session, analysis->measurements[i].name));
}

GtkWidget *tr_panel_cards(TrSession *session)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    card_list *self = tr_state_new(box, sizeof *self);
    *self = (card_list){session, .box = box};
    tr_watch(session->document, "changed", box, follow_list, self);
    return box;
}

TR_DEFINE_PART(TrCard, tr_card, GTK_TYPE_BOX, "card.ui", TR_CHILD(title), TR_CHILD(export),
               TR_CHILD(close), TR_CHILD(summary), TR_CHILD(axis), TR_CHILD(controls),
               TR_CHILD(more_controls), TR_CHILD(notice), TR_CHILD(answer), TR_CHILD(region),
               TR_CHILD(chart), TR_CHILD(drawing), TR_CHILD(numbers), TR_CHILD(scroller),
               TR_CHILD(explanation), TR_CHILD(list), TR_CHILD(status), TR_CHILD(open),
               TR_CHILD(columns), TR_CHILD(rows), TR_CHILD(explain), TR_CHILD(more),
               TR_CALLBACK(update), TR_CALLBACK(choose_axis), TR_CALLBACK(export),
               TR_CALLBACK(remove_measurement))
