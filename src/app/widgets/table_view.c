#include "app/widgets/table_view.h"

#include "app/base/wording.h"
#include "app/widgets/widgets.h"

#define BRIEF_DIGITS 5

/* A list whose items hold nothing: a cell reads the table at its own position. So a new table of
 * the same size only relabels the cells in view, and the list stays where it was scrolled to. */
G_DECLARE_FINAL_TYPE(TrRows, tr_rows, TR, ROWS, GObject)

struct _TrRows {
    GObject parent;
    tr_result *result;
    guint count;
    bool brief;
    uint32_t indices[TR_MAX_COLUMNS];      /* of the table's column that each of the view's shows */
    int32_t error_indices[TR_MAX_COLUMNS]; /* of that one's standard error, or -1 */
};

static GType item_type(G_GNUC_UNUSED GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint item_count(GListModel *model)
{
    return TR_ROWS(model)->count;
}

static gpointer item_at(GListModel *model, guint position)
{
    return position < item_count(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void implement_list(GListModelInterface *list)
{
    list->get_item_type = item_type;
    list->get_n_items = item_count;
    list->get_item = item_at;
}

G_DEFINE_TYPE_WITH_CODE(TrRows, tr_rows, G_TYPE_OBJECT,
                        G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, implement_list))

static void finalize(GObject *object)
{
    tr_result_unref(TR_ROWS(object)->result);
    G_OBJECT_CLASS(tr_rows_parent_class)->finalize(object);
}

static void tr_rows_class_init(TrRowsClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("refilled", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tr_rows_init(G_GNUC_UNUSED TrRows *self)
{
}

typedef struct {
    TrRows *rows;
    uint32_t column;
    GtkListItem *item; /* NULL in a factory's */
} place;

static void fill_cell(gpointer data)
{
    const place *self = data;
    const TrRows *rows = self->rows;
    const guint row = gtk_list_item_get_position(self->item), index = rows->indices[self->column];
    GtkWidget *label = gtk_list_item_get_child(self->item);
    if (!label || row >= rows->count || index >= rows->result->table.column_count)
        return;
    const tr_cell cell = tr_table_cell(&rows->result->table, row, index);
    const double error =
        tr_table_number(&rows->result->table, row, rows->error_indices[self->column]);
    tr_label_printf(
        label, "%s",
        (rows->brief ? tr_say_with_error(cell, error, BRIEF_DIGITS) : tr_say_exactly(cell)).text);
}

static void set_up_cell(const place *column, GtkListItem *item)
{
    place *cell = tr_state_new(item, sizeof *cell);
    *cell = (place){column->rows, column->column, item};
    GtkWidget *label = tr_label_new("", "numeric");
    gtk_label_set_xalign(GTK_LABEL(label), 1);
    gtk_list_item_set_child(item, label);
    tr_watch(item, "notify::position", item, fill_cell, cell);
    tr_watch(cell->rows, "refilled", item, fill_cell, cell);
}

static void add_column(GtkColumnView *view, TrRows *rows, uint32_t index)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    place *where = tr_state_new(factory, sizeof *where);
    *where = (place){rows, index, NULL};
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), where);
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new("", factory);
    gtk_column_view_column_set_expand(column, TRUE);
    gtk_column_view_append_column(view, column);
}

/* Over their numbers, at the right. GTK has no property for it. */
static void align_titles(GtkWidget *header)
{
    for (GtkWidget *title = gtk_widget_get_first_child(header); title;
         title = gtk_widget_get_next_sibling(title)) {
        GtkWidget *box = gtk_widget_get_first_child(title);
        GtkWidget *label = box ? gtk_widget_get_first_child(box) : NULL;
        if (box)
            gtk_widget_set_halign(box, GTK_ALIGN_END);
        if (GTK_IS_LABEL(label))
            gtk_label_set_justify(GTK_LABEL(label), GTK_JUSTIFY_RIGHT);
    }
}

static void name_columns(GtkColumnView *view, TrRows *rows, const tr_shown_column *shown,
                         size_t count)
{
    GListModel *columns = gtk_column_view_get_columns(view);
    while (g_list_model_get_n_items(columns) < count)
        add_column(view, rows, g_list_model_get_n_items(columns));
    for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        gtk_column_view_column_set_visible(column, i < count);
        rows->error_indices[i] = shown && i < count ? shown[i].error_index : -1;
        if (i >= count)
            continue;
        rows->indices[i] = shown ? shown[i].index : i;
        g_autofree char *title = shown ? g_strconcat(shown[i].title, "\n", shown[i].unit, NULL)
                                       : g_strdup(rows->result->table.names[i]);
        gtk_column_view_column_set_title(column, title);
    }
    align_titles(gtk_widget_get_first_child(GTK_WIDGET(view)));
}

static TrRows *rows_of(GtkColumnView *view)
{
    if (!gtk_column_view_get_model(view)) {
        g_autoptr(GtkNoSelection) model =
            gtk_no_selection_new(g_object_new(tr_rows_get_type(), NULL));
        gtk_column_view_set_model(view, GTK_SELECTION_MODEL(model));
    }
    return TR_ROWS(gtk_no_selection_get_model(GTK_NO_SELECTION(gtk_column_view_get_model(view))));
}

void tr_table_view_show(GtkColumnView *view, tr_result *result, const tr_shown_column *columns,
                        size_t count)
{
    TrRows *rows = rows_of(view);
    tr_result *old = rows->result;
    const guint before = rows->count;
    rows->result = tr_result_ref(result);
    rows->count = result ? (guint)tr_table_row_count(&result->table) : 0;
    rows->brief = columns != NULL;
    tr_result_unref(old);
    if (result)
        name_columns(view, rows, columns, columns ? count : result->table.column_count);
    const guint kept = MIN(before, rows->count);
    g_list_model_items_changed(G_LIST_MODEL(rows), kept, before - kept, rows->count - kept);
    g_signal_emit_by_name(rows, "refilled");
}
