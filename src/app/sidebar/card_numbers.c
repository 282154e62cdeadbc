/* The numbers on a card: numbers from a table of one row, and lists from longer ones. */
#include "app/sidebar/card.h"

#define MOST_LISTED 12
#define MOST_DECIMALS 4

typedef struct {
    const tr_card *card;
    const tr_number_row *row;
    const tr_number_row *above; /* or NULL */
    GtkWidget *number, *reason;
} number_state;

static const char *reason_for(const tr_result *result, const tr_number_row *row)
{
    const int32_t column =
        result && row && row->column ? tr_table_find(&result->table, row->column) : -1;
    return column < 0 ? NULL : result->why_empty[column];
}

/* Then the card already says it, above the numbers. */
static bool is_warning(const tr_result *result, const char *reason)
{
    for (uint32_t i = 0; i < result->warning_count; i++)
        if (g_str_equal(result->warnings[i].text, reason))
            return true;
    return false;
}

/* To two digits of the error. */
static tr_words say_with_error(double value, double error, const char *unit)
{
    const double decimals = fmax(1 - floor(log10(error)), 0);
    const char *space = unit[0] ? " " : "";
    if (decimals > MOST_DECIMALS || fabs(value) >= 1e10)
        return tr_say("%.5g ± %.1g%s%s", value, error, space, unit);
    return tr_say("%.*f ± %.*f%s%s", (int)decimals, value, (int)decimals, error, space, unit);
}

static tr_words say_number(const tr_result *result, const tr_number_row *row)
{
    const double value = result ? tr_length_in(result, 0, row->column) : NAN;
    if (isnan(value))
        return tr_say_value(NAN);
    if (row->kind == TR_NUMBER_DEGREES)
        return tr_say_fixed(value, 1, "°");
    const tr_words unit = row->kind == TR_NUMBER_PLAIN ? tr_say("%s", "")
                          : row->kind == TR_NUMBER_AREA
                              ? tr_say(_("× %s"), tr_length_unit_of(result))
                              : tr_say("%s", tr_length_unit_of(result));
    const double error = tr_length_in(result, 0, tr_say("%s_error", row->column).text);
    if (!isnan(error))
        return say_with_error(value, error, unit.text);
    const double percent =
        row->percent_column ? tr_table_get(&result->table, 0, row->percent_column) : NAN;
    return isnan(percent) ? tr_say_number(value, unit.text)
                          : tr_say("%s (%.3g %%)", tr_say_number(value, "").text, percent);
}

/* Rows that are empty for the same reason as the one above them are left out. */
static void show_number(gpointer data)
{
    const number_state *self = data;
    if (!tr_session_find(self->card->session, self->card->name))
        return;
    const tr_result *result = tr_session_result(self->card->session, self->card->name);
    const char *reason = reason_for(result, self->row);
    const bool repeated = reason && g_strcmp0(reason, reason_for(result, self->above)) == 0;
    tr_label_printf(self->number, "%s", say_number(result, self->row).text);
    g_autofree char *sentence = tr_sentence(reason ? reason : "");
    tr_label_printf(self->reason, "%s", sentence);
    gtk_widget_set_visible(self->reason, reason && !repeated && !is_warning(result, reason));
    gtk_widget_set_visible(gtk_widget_get_parent(self->number), !repeated);
}

void tr_card_add_numbers(tr_card *card, const tr_number_row *rows, size_t count)
{
    for (const tr_number_row *row = rows; row < rows + count; row++) {
        if (!row->column) {
            gtk_box_append(GTK_BOX(card->numbers),
                           tr_label_new(_(row->title), "caption-heading subheading"));
            continue;
        }
        GtkWidget *number = tr_panel_add_number(card->numbers, _(row->title));
        gtk_widget_set_tooltip_text(gtk_widget_get_parent(number), _(row->tooltip));
        number_state *self = tr_state_new(number, sizeof *self);
        *self = (number_state){card, row, row > rows ? row - 1 : NULL, number,
                               tr_paragraph_new("", "caption dim-label reason")};
        gtk_box_append(GTK_BOX(card->numbers), self->reason);
        tr_watch(card->session, "numbers", number, show_number, self);
    }
}

typedef struct {
    const TrSession *session;
    const char *name;
    const tr_list_column *columns;
    size_t count;
    const char *ranking;
    GtkGrid *grid;
    GtkWidget *footer;
} list_state;

/* The least value in the ranking column that gets a row into the list. */
static double least_listed(const tr_table *table, int32_t ranking)
{
    double largest[MOST_LISTED] = {0};
    for (size_t row = 0; row < tr_table_row_count(table); row++) {
        double value = tr_table_number(table, row, ranking);
        for (size_t i = 0; i < MOST_LISTED; i++) {
            const double smaller = fmin(value, largest[i]);
            largest[i] = fmax(value, largest[i]);
            value = smaller;
        }
    }
    return largest[MOST_LISTED - 1];
}

static void show_cell(const list_state *self, size_t column, size_t line, const char *text)
{
    GtkWidget *label = gtk_grid_get_child_at(self->grid, (int)column, (int)line);
    gtk_widget_set_visible(label, text != NULL);
    tr_label_printf(label, "%s", text ? text : "");
}

/* Of rows that tie at the least, only as many are shown as leave room for all the larger ones. */
static size_t show_rows(const list_state *self, const tr_result *result)
{
    const tr_table *table = &result->table;
    const int32_t ranking = tr_table_find(table, self->ranking);
    const double least = least_listed(table, ranking);
    size_t ties = MOST_LISTED, shown = 0;
    for (size_t row = 0; row < tr_table_row_count(table); row++)
        ties -= tr_table_number(table, row, ranking) > least;
    for (size_t row = 0; row < tr_table_row_count(table); row++) {
        const double rank = tr_table_number(table, row, ranking);
        if (rank < least || (rank == least && ties == 0))
            continue;
        ties -= rank == least;
        shown++;
        for (size_t i = 0; i < self->count; i++)
            show_cell(self, i, shown,
                      tr_say_number(tr_length_in(result, row, self->columns[i].column), "").text);
    }
    return shown;
}

static void show_list(gpointer data)
{
    const list_state *self = data;
    if (!tr_measurement_get_operation(tr_session_find(self->session, self->name)))
        return;
    const tr_result *result = tr_session_result(self->session, self->name);
    const size_t shown = result ? show_rows(self, result) : 0;
    for (size_t i = 0; i < self->count; i++) {
        const tr_list_column *column = &self->columns[i];
        const tr_words title = shown && column->is_length
                                   ? tr_say("%s, %s", _(column->title), tr_length_unit_of(result))
                                   : tr_say("%s", _(column->title));
        show_cell(self, i, 0, shown ? title.text : NULL);
        for (size_t line = shown + 1; line <= MOST_LISTED; line++)
            show_cell(self, i, line, NULL);
    }
    const size_t all = result ? tr_table_row_count(&result->table) : 0;
    tr_label_printf(self->footer, _("The %zu strongest of %zu. Export has them all."), shown, all);
    gtk_widget_set_visible(self->footer, all > shown);
}

void tr_card_add_list(tr_card *card, const char *name, const tr_list_column *columns, size_t count,
                      const char *ranking)
{
    GtkWidget *grid =
        g_object_new(GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 2, "margin-top", 4, NULL);
    list_state *self = tr_state_new(grid, sizeof *self);
    *self = (list_state){card->session,
                         name,
                         columns,
                         count,
                         ranking,
                         GTK_GRID(grid),
                         tr_paragraph_new("", "caption dim-label")};
    for (int line = 0; line <= MOST_LISTED; line++)
        for (int column = 0; column < (int)count; column++) {
            GtkWidget *cell = tr_label_new("", line ? "numeric list-cell" : "caption dim-label");
            g_object_set(cell, "xalign", 1.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                         NULL);
            gtk_grid_attach(self->grid, cell, column, line, 1, 1);
        }
    gtk_box_append(GTK_BOX(card->numbers), grid);
    gtk_box_append(GTK_BOX(card->numbers), self->footer);
    tr_watch(card->session, "numbers", grid, show_list, self);
}
