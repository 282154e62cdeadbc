#include "app/base/wording.h"
#include "app/sidebar/card.h"

#define DIGITS 6

/* Then the card already says it, above the numbers. */
static bool is_warning(const tr_result *result, const char *reason)
{
    for (uint32_t i = 0; i < result->warning_count; i++)
        if (g_str_equal(result->warnings[i].text, reason))
            return true;
    return false;
}

static void show_line(GtkWidget *row, const tr_result *result, size_t index,
                      const tr_shown_column *column)
{
    const bool is_empty = tr_table_cell(&result->table, index, column->index).kind == TR_CELL_EMPTY;
    const char *unit = is_empty ? "" : column->unit;
    tr_label_printf(gtk_widget_get_first_child(row), "%s", column->title);
    tr_label_printf(gtk_widget_get_last_child(row), "%s%s%s",
                    tr_say_with_error(tr_table_cell(&result->table, index, column->index),
                                      tr_table_number(&result->table, index, column->error_index),
                                      DIGITS)
                        .text,
                    unit[0] && !g_str_equal(unit, "°") ? " " : "", unit);
    if (g_strcmp0(column->help, gtk_widget_get_tooltip_text(row)) != 0)
        gtk_widget_set_tooltip_text(row, column->help);
}

/* The box holds a row and then a label for the reason why it is empty, for each cell. A row that
 * is empty for the same reason as the one above it is left out. */
void tr_card_show_numbers(GtkWidget *box, const tr_result *result, const tr_shown_column *columns,
                          size_t count)
{
    GtkWidget *row = gtk_widget_get_first_child(box);
    const char *above = NULL;
    const size_t cells = count ? count * tr_table_row_count(&result->table) : 0;
    for (size_t i = 0; row || i < cells; i++) {
        if (!row) {
            row = gtk_widget_get_parent(tr_panel_add_number(box, ""));
            tr_append(box, tr_paragraph_new("", "caption dim-label reason"));
        }
        GtkWidget *label = gtk_widget_get_next_sibling(row);
        const char *reason = i < cells ? columns[i % count].why_empty : NULL;
        const bool shown = i < cells && !(reason && g_strcmp0(reason, above) == 0);
        g_autofree char *sentence = tr_sentence(reason ? reason : "");
        if (shown)
            show_line(row, result, i / count, &columns[i % count]);
        tr_widget_set_class(row, "heading", shown && cells > count && i % count == 0);
        tr_label_printf(label, "%s", sentence);
        gtk_widget_set_visible(row, shown);
        gtk_widget_set_visible(label, shown && reason && !is_warning(result, reason));
        above = reason;
        row = gtk_widget_get_next_sibling(label);
    }
}
