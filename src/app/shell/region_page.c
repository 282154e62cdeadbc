/* The Regions table with its verdict and summary. Its widgets are in ui/region-page.ui. */
#include "analysis/limits.h"
#include "app/base/wording.h"
#include "app/models/region_table.h"
#include "app/models/waiting.h"
#include "app/shell/region_columns.h"
#include "app/shell/shell.h"
#include "app/widgets/field.h"
#include "app/widgets/part.h"
#include "app/widgets/region_menu.h"
#include "export/export.h"

#define MOST_LIMITS_SHOWN 6

G_DECLARE_FINAL_TYPE(TrRegionPage, tr_region_page, TR, REGION_PAGE, GtkBox)

struct _TrRegionPage {
    GtkBox parent;
    TrSession *session;
    GtkColumnView *view;
    GtkSingleSelection *selection;
    GtkSortListModel *sorted;
    GtkWidget *numbers, *verdict, *summary, *notice, *menu;
    tr_region_columns *columns;
    bool following; /* the selection is being made to match the document's */
};

static tr_result *result_of(const TrRegionPage *self, bool summary)
{
    tr_result *result = tr_measurement_get_result(tr_region_table(self->session, summary));
    return result && (summary || tr_table_find(&result->table, "roi") == 0) ? result : NULL;
}

static void append_limits(GString *text, const tr_result *result)
{
    const tr_arguments limits = tr_arguments_of(&result->arguments, tr_parameter_limit.name);
    for (uint32_t i = 0; i < MIN(limits.count, MOST_LIMITS_SHOWN); i++) {
        const char *given = limits.items[i]->text;
        const tr_limit limit = tr_limit_of(limits.items[i]);
        g_string_append(text, text->len ? ", " : "");
        if (isfinite(limit.low) && isfinite(limit.high))
            g_string_append_printf(text, "%s ≤ ", tr_field_number(limit.low).text);
        g_string_append_len(text, given, limit.column + limit.column_length - given);
        g_string_append_printf(text, " %s %s", isfinite(limit.high) ? "≤" : "≥",
                               tr_field_number(isfinite(limit.high) ? limit.high : limit.low).text);
    }
    g_string_append(text, limits.count > MOST_LIMITS_SHOWN ? ", …" : "");
}

/* Half an answer is no verdict, so it waits for both the rows and the summary. */
static void show_verdict(const TrRegionPage *self, const tr_result *rows, const tr_result *summary)
{
    g_autoptr(GString) limits = g_string_new("");
    if (rows && summary) {
        append_limits(limits, rows);
        append_limits(limits, summary);
    }
    gtk_widget_set_visible(self->verdict, limits->len > 0);
    if (limits->len == 0)
        return;
    const size_t count = tr_table_row_count(&rows->table);
    const int32_t column = tr_table_find(&rows->table, "pass");
    size_t failed = 0;
    for (size_t row = 0; row < count; row++)
        failed += tr_table_number(&rows->table, row, column) == 0;
    if (failed > 0)
        tr_label_printf(self->verdict, _("✗ Fail in %zu of %zu (%s)"), failed, count, limits->str);
    else if (summary->fails_limits)
        tr_label_printf(self->verdict, _("✗ Fail in the summary (%s)"), limits->str);
    else
        tr_label_printf(self->verdict, _("✓ Pass (%s)"), limits->str);
    tr_widget_set_class(self->verdict, "error", failed > 0 || summary->fails_limits);
    tr_widget_set_class(self->verdict, "success", failed == 0 && !summary->fails_limits);
}

static void show_summary(const TrRegionPage *self, const tr_result *summary)
{
    const tr_table *table = summary ? &summary->table : NULL;
    if (!table || !(tr_table_get(table, 0, "regions") > 1)) {
        tr_label_printf(self->summary, "%s", "");
        return;
    }
    tr_label_printf(self->summary, _("Lowest / highest %s · lowest %s (%s) · highest %s (%s)"),
                    tr_say_fixed(tr_table_get(table, 0, "min_over_max"), 4, "").text,
                    tr_say_in(tr_say_cell(summary, "min"), summary->unit).text,
                    tr_table_cell(table, 0, (uint32_t)tr_table_find(table, "min_roi")).text,
                    tr_say_in(tr_say_cell(summary, "max"), summary->unit).text,
                    tr_table_cell(table, 0, (uint32_t)tr_table_find(table, "max_roi")).text);
}

static const char *name_at(const TrRegionPage *self, guint position)
{
    g_autoptr(GtkStringObject) item = g_list_model_get_item(G_LIST_MODEL(self->sorted), position);
    return item ? gtk_string_object_get_string(item) : NULL;
}

static void follow_selected(const TrRegionPage *self)
{
    const char *name = tr_document_get(self->session->document)->selected;
    guint position = gtk_single_selection_get_selected(self->selection);
    if (g_strcmp0(name, name_at(self, position)) == 0)
        return;
    for (position = 0; name_at(self, position) && g_strcmp0(name, name_at(self, position)) != 0;)
        position++;
    const bool found = name_at(self, position) != NULL;
    gtk_single_selection_set_selected(self->selection,
                                      found ? position : GTK_INVALID_LIST_POSITION);
    if (found)
        gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->view)),
                                   "list.scroll-to-item", "u", position);
}

/* It does not open during a drag, or the image would shrink beneath the pointer. */
static void update(gpointer data)
{
    TrRegionPage *self = data;
    const TrSession *session = self->session;
    TrMeasurement *rows = tr_region_table(session, false),
                  *summary = tr_region_table(session, true);
    const bool named = tr_has_named_regions(tr_document_get_shared(session->document));
    if (!tr_model_get_flag(session->view, "dragged"))
        gtk_widget_set_visible(data, named);
    self->following = true;
    tr_region_columns_show(self->columns, named ? result_of(self, false) : NULL);
    follow_selected(self);
    self->following = false;
    show_verdict(self, result_of(self, false), result_of(self, true));
    show_summary(self, result_of(self, true));
    const char *notice =
        tr_measurement_get_notice(tr_measurement_get_error(summary) ? summary : rows);
    tr_label_printf(self->notice, "%.*s%s", (int)strcspn(notice, "\n"), notice,
                    strchr(notice, '\n') ? " …" : "");
    gtk_widget_set_visible(self->notice, notice[0] != '\0');
    const bool stale = tr_measurement_is_stale(rows) || tr_measurement_is_stale(summary);
    tr_widget_set_class(self->numbers, "stale", stale);
    tr_widget_set_class(GTK_WIDGET(self->view), "stale", stale);
}

static void select_row(const TrRegionPage *self)
{
    if (!self->following)
        tr_document_select_region(
            self->session->document,
            name_at(self, gtk_single_selection_get_selected(self->selection)));
}

static void edit_row(GtkWidget *self)
{
    gtk_widget_activate_action(self, "win.edit-region", NULL);
}

static void show_menu(const TrRegionPage *self, G_GNUC_UNUSED int presses, double x, double y)
{
    const char *name = tr_region_columns_pick(self->columns, x, y);
    if (name)
        tr_document_select_region(self->session->document, name);
    tr_show_region_menu(GTK_WIDGET(self->view), x, y, name != NULL);
}

/* Every column and digit, in the order in which the rows are shown. */
static bool print_rows(const TrRegionPage *self, const tr_table *table, tr_text *out,
                       tr_error *error)
{
    tr_result *sorted = tr_result_new_like(result_of(self, false), error);
    for (uint32_t column = 0; sorted && column < table->column_count; column++)
        tr_table_add_column(&sorted->table, table->names[column]);
    for (guint i = 0; sorted && name_at(self, i); i++) {
        g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(self->sorted), i);
        for (uint32_t column = 0; column < table->column_count; column++)
            tr_table_add(&sorted->table, tr_table_cell(table, tr_region_row_of(item), column));
    }
    const tr_export_style style = {
        .delimiter = '\t',
        .decimal_comma =
            tr_export_style_of(tr_document_get_shared(self->session->document)).decimal_comma};
    const bool done = sorted && tr_table_ok(&sorted->table, error) &&
                      tr_export_result(sorted, (tr_origin){0}, style, out, error);
    tr_result_unref(sorted);
    return done;
}

static bool is_stale(const TrSession *session, G_GNUC_UNUSED gconstpointer page)
{
    return tr_measurement_is_stale(tr_region_table(session, false));
}

/* The page is no longer in a window if that was closed meanwhile. */
static void copy_now(gpointer data, const tr_error *obstacle)
{
    g_autoptr(TrRegionPage) self = data;
    TrMessages *messages = self->session->messages;
    tr_text text = {0};
    tr_error error = obstacle ? *obstacle : (tr_error){0};
    if (!gtk_widget_get_root(data))
        return;
    update(self);
    tr_messages_withdraw(messages, TR_TOPIC_COPY);
    if (!result_of(self, false)) {
        tr_messages_report(messages, TR_TOPIC_COPY, "%s",
                           _("Could not copy: the regions have not been measured yet"));
    } else if (!obstacle && print_rows(self, &result_of(self, false)->table, &text, &error)) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(data), text.data);
        tr_messages_toast(messages, "%s", _("Copied the regions' table"));
    } else {
        tr_messages_report(messages, TR_TOPIC_COPY, _("Could not copy: %s"), error.message);
    }
    tr_text_clear(&text);
}

static void copy(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                 G_GNUC_UNUSED GVariant *parameter)
{
    tr_when_current(TR_REGION_PAGE(widget)->session, is_stale, copy_now, g_object_ref(widget));
}

GtkWidget *tr_region_page_new(TrSession *session)
{
    TrRegionPage *self = g_object_new(tr_region_page_get_type(), "session", session, NULL);
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    g_autoptr(GMenuModel) menu = tr_regions_menu_new();
    self->columns = tr_region_columns_new(self->view, names);
    g_object_set(self->sorted, "model", names, "sorter", gtk_column_view_get_sorter(self->view),
                 NULL);
    g_object_set(self->menu, "menu-model", menu, NULL);
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrRegionPage, tr_region_page, GTK_TYPE_BOX, "region-page.ui", TR_CHILD(view),
               TR_CHILD(selection), TR_CHILD(sorted), TR_CHILD(numbers), TR_CHILD(verdict),
               TR_CHILD(summary), TR_CHILD(notice), TR_CHILD(menu), TR_CALLBACK(select_row),
               TR_CALLBACK(edit_row), TR_CALLBACK(show_menu),
               gtk_widget_class_install_action(part_class, "regions.copy", NULL, copy),
               TR_KEY(GDK_KEY_c, GDK_CONTROL_MASK, "regions.copy"))
