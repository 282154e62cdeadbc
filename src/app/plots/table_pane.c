#include "app/plots/table_pane.h"

#include "app/base/beside.h"
#include "app/base/wording.h"
#include "app/widgets/widgets.h"

/* A list whose items hold nothing: a cell reads the table at its own position. So a new table of
 * the same size only relabels the cells in view, and the list stays where it was scrolled to. */
G_DECLARE_FINAL_TYPE(TrRows, tr_rows, TR, ROWS, GObject)

struct _TrRows {
    GObject parent;
    tr_result *result;
    guint count;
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

G_DECLARE_FINAL_TYPE(TrTablePane, tr_table_pane, TR, TABLE_PANE, GtkBox)

struct _TrTablePane {
    GtkBox parent;
    TrPlots *plots;
    GtkColumnView *list;
    GtkWidget *axes;
    TrRows *rows;
};

G_DEFINE_FINAL_TYPE(TrTablePane, tr_table_pane, GTK_TYPE_BOX)

static void fill_cell(gpointer data)
{
    const place *cell = data;
    const tr_table *table = cell->rows->result ? &cell->rows->result->table : NULL;
    const guint row = gtk_list_item_get_position(cell->item);
    GtkWidget *label = gtk_list_item_get_child(cell->item);
    if (label && table && row < tr_table_row_count(table) && cell->column < table->column_count)
        tr_label_printf(label, "%s", tr_say_exactly(tr_table_cell(table, row, cell->column)).text);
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

static void add_column(const TrTablePane *self, uint32_t index)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    place *where = tr_state_new(factory, sizeof *where);
    *where = (place){self->rows, index, NULL};
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), where);
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new("", factory);
    gtk_column_view_column_set_expand(column, TRUE);
    gtk_column_view_append_column(self->list, column);
}

/* Over their numbers, at the right. GTK has no property for it. */
static void align_titles(GtkWidget *header)
{
    for (GtkWidget *title = gtk_widget_get_first_child(header); title;
         title = gtk_widget_get_next_sibling(title))
        if (gtk_widget_get_first_child(title))
            gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_END);
}

static void name_columns(const TrTablePane *self, const tr_table *table)
{
    GListModel *columns = gtk_column_view_get_columns(self->list);
    while (g_list_model_get_n_items(columns) < table->column_count)
        add_column(self, g_list_model_get_n_items(columns));
    for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        gtk_column_view_column_set_visible(column, i < table->column_count);
        gtk_column_view_column_set_title(column, i < table->column_count ? table->names[i] : "");
    }
    align_titles(gtk_widget_get_first_child(GTK_WIDGET(self->list)));
}

static void refill(gpointer data)
{
    TrTablePane *self = data;
    TrRows *rows = self->rows;
    const tr_plot_settings *settings = &self->plots->settings;
    const bool region = tr_plots_shape(self->plots) == TR_SHAPE_REGION;
    const tr_axis axis = region ? settings->table_axis : TR_AXIS_DEFAULT;
    tr_result *result =
        settings->as_table ? tr_plots_side(self->plots, axis)->plotted.result : NULL;
    gtk_widget_set_visible(data, settings->as_table);
    gtk_widget_set_visible(self->axes, region);
    tr_widget_set_class(GTK_WIDGET(self->list), "stale", tr_plots_are_stale(self->plots));
    if (result == rows->result)
        return;
    tr_result_unref(rows->result);
    rows->result = tr_result_ref(result);
    const guint before = rows->count;
    rows->count = result ? (guint)tr_table_row_count(&result->table) : 0;
    const guint kept = MIN(before, rows->count);
    g_list_model_items_changed(G_LIST_MODEL(rows), kept, before - kept, rows->count - kept);
    if (result)
        name_columns(self, &result->table);
    g_signal_emit_by_name(rows, "refilled");
}

GtkWidget *tr_table_pane_new(TrSession *session)
{
    TrTablePane *self = g_object_new(tr_table_pane_get_type(), NULL);
    self->plots = session->plots;
    self->rows = g_object_new(tr_rows_get_type(), NULL);
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(self->rows));
    gtk_column_view_set_model(self->list, GTK_SELECTION_MODEL(model));
    tr_on(session->plots, "changed::settings", self, refill, self);
    tr_watch(session, "numbers", self, refill, self);
    return GTK_WIDGET(self);
}

static void tr_table_pane_class_init(TrTablePaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/table-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, TrTablePane, list);
    gtk_widget_class_bind_template_child(widget_class, TrTablePane, axes);
}

static void tr_table_pane_init(TrTablePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
