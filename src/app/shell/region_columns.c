#include "app/shell/region_columns.h"

#include "app/base/wording.h"
#include "app/widgets/widgets.h"
#include "operations/operations.h"

struct tr_region_columns {
    GtkColumnView *view;
    GtkStringList *names;
    tr_result *result;
    GHashTable *bound; /* the column of each GtkListItem that shows a row */
};

typedef struct {
    tr_region_columns *all;
    uint32_t index; /* in the result's table */
} column;

size_t tr_region_row_of(gpointer item)
{
    return GPOINTER_TO_SIZE(g_object_get_data(item, "tr-row"));
}

static tr_cell cell_of(const column *place, gpointer item)
{
    const tr_table *table = place->all->result ? &place->all->result->table : NULL;
    const size_t row = tr_region_row_of(item);
    return table && row < tr_table_row_count(table) && place->index < table->column_count
               ? tr_table_cell(table, row, place->index)
               : tr_cell_empty();
}

static bool plays(const tr_result *result, const char *role, const char *region)
{
    const tr_parameter *parameter = tr_parameter_find(tr_operation_stats.parameters, role);
    return g_strcmp0(tr_string(&result->arguments, parameter), region) == 0;
}

static void fill(GtkListItem *item, const column *place, G_GNUC_UNUSED gpointer data)
{
    const tr_result *result = place->all->result;
    const tr_cell cell = cell_of(place, gtk_list_item_get_item(item));
    GtkWidget *label = gtk_list_item_get_child(item);
    GtkWidget *row = gtk_widget_get_parent(gtk_widget_get_parent(label));
    if (cell.kind == TR_CELL_TEXT)
        tr_label_printf(label, "%s%s%s", cell.text,
                        plays(result, "background", cell.text) ? _(" (background)") : "",
                        plays(result, "reference", cell.text) ? _(" (reference)") : "");
    else if (cell.kind == TR_CELL_BOOLEAN)
        tr_label_printf(label, "%s", cell.boolean ? _("✓ Pass") : _("✗ Fail"));
    else
        tr_label_printf(label, "%s", tr_say_exactly(cell).text);
    if (place->index > 0 || !result)
        return;
    const column verdict = {place->all, (uint32_t)tr_table_find(&result->table, "pass")};
    const double passes = tr_cell_number(cell_of(&verdict, gtk_list_item_get_item(item)));
    tr_widget_set_class(row, "passes", passes == 1);
    tr_widget_set_class(row, "fails", passes == 0);
}

static void set_up(const column *place, GtkListItem *item)
{
    const bool words =
        place->index == 0 || g_str_equal(place->all->result->table.names[place->index], "pass");
    GtkWidget *label = tr_label_new("", "numeric");
    gtk_label_set_xalign(GTK_LABEL(label), words ? 0 : 1);
    gtk_list_item_set_child(item, label);
}

static void bind_item(column *place, GtkListItem *item)
{
    g_hash_table_insert(place->all->bound, item, place);
    fill(item, place, NULL);
}

static void unbind_item(const column *place, GtkListItem *item)
{
    g_hash_table_remove(place->all->bound, item);
}

/* Names sort as p_2, p_10, and an empty cell comes after every number. */
static int compare(gconstpointer a, gconstpointer b, gpointer place)
{
    const tr_cell first = cell_of(place, (gpointer)a), second = cell_of(place, (gpointer)b);
    if (first.kind == TR_CELL_TEXT && second.kind == TR_CELL_TEXT)
        return strverscmp(first.text, second.text);
    const double x = fmin(tr_cell_number(first), INFINITY),
                 y = fmin(tr_cell_number(second), INFINITY);
    return (x > y) - (x < y);
}

static void add_column(tr_region_columns *self, int32_t index)
{
    if (index < 0)
        return;
    const char *name = self->result->table.names[index];
    const tr_column *declared = tr_operation_column(&tr_operation_stats, self->result, name);
    const char *title = index == 0                                       ? _("Region")
                        : g_str_equal(name, "pass")                      ? _("Verdict")
                        : declared && declared->title && !declared->each ? _(declared->title)
                                                                         : name;
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    column *place = tr_state_new(factory, sizeof *place);
    *place = (column){self, (uint32_t)index};
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up), place);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_item), place);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_item), place);
    const bool has_unit = declared && g_str_equal(declared->unit, "value") && self->result->unit[0];
    const tr_words full =
        tr_say("%s (%s)", title, tr_say_value_unit(self->result->unit, false).text);
    g_autoptr(GtkColumnViewColumn) made =
        gtk_column_view_column_new(has_unit ? full.text : title, factory);
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(compare, place, NULL));
    g_object_set(made, "sorter", sorter, "expand", TRUE, NULL);
    gtk_column_view_append_column(self->view, made);
    /* Over their numbers, at the right. GTK has no property for it. */
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(self->view));
    if (declared)
        gtk_widget_set_halign(gtk_widget_get_first_child(gtk_widget_get_last_child(header)),
                              GTK_ALIGN_END);
}

/* What is compared comes first. The places of the extremes are only in copies and exports. */
static void add_columns(tr_region_columns *self)
{
    static const char *const first[] = {"roi", "pass", "mean", "net_mean", "ratio",
                                        "sd",  "min",  "max",  NULL};
    static const char *const hidden[] = {"min_x", "min_y",    "max_x", "max_y",
                                         "unit",  "warnings", NULL};
    const tr_table *table = &self->result->table;
    for (const char *const *name = first; *name; name++)
        add_column(self, tr_table_find(table, *name));
    for (uint32_t i = 0; i < table->column_count; i++)
        if (!g_strv_contains(first, table->names[i]) && !g_strv_contains(hidden, table->names[i]))
            add_column(self, (int32_t)i);
}

static void remove_columns(const tr_region_columns *self)
{
    GListModel *columns = gtk_column_view_get_columns(self->view);
    gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
    for (guint i = g_list_model_get_n_items(columns); i-- > 0;) {
        g_autoptr(GtkColumnViewColumn) each = g_list_model_get_item(columns, i);
        gtk_column_view_remove_column(self->view, each);
    }
}

static bool have_same_columns(const tr_table *a, const tr_table *b)
{
    bool same = a->column_count == b->column_count;
    for (uint32_t i = 0; same && i < a->column_count; i++)
        same = g_str_equal(a->names[i], b->names[i]);
    return same;
}

/* The rows up to the first that differs are kept. */
static void set_names(const tr_region_columns *self, const tr_table *table)
{
    const guint before = g_list_model_get_n_items(G_LIST_MODEL(self->names));
    const guint count = table ? (guint)tr_table_row_count(table) : 0;
    guint kept = 0;
    while (kept < MIN(before, count) && g_str_equal(gtk_string_list_get_string(self->names, kept),
                                                    tr_table_cell(table, kept, 0).text))
        kept++;
    g_autofree const char **added = g_new0(const char *, count - kept + 1);
    for (guint i = kept; i < count; i++)
        added[i - kept] = tr_table_cell(table, i, 0).text;
    if (kept < MAX(before, count))
        gtk_string_list_splice(self->names, kept, before - kept, added);
}

/* This is connected before the sorted list is, which so finds the items numbered. */
static void number_items(GListModel *names, guint position, G_GNUC_UNUSED guint removed,
                         guint added)
{
    for (guint i = position; i < position + added; i++) {
        g_autoptr(GObject) item = g_list_model_get_item(names, i);
        g_object_set_data(item, "tr-row", GSIZE_TO_POINTER(i));
    }
}

void tr_region_columns_show(tr_region_columns *self, tr_result *result)
{
    if (result == self->result)
        return;
    const bool same = result && self->result && g_str_equal(result->unit, self->result->unit) &&
                      have_same_columns(&result->table, &self->result->table);
    if (!same)
        remove_columns(self);
    tr_result_unref(self->result);
    self->result = tr_result_ref(result);
    set_names(self, result ? &result->table : NULL);
    if (result && !same)
        add_columns(self);
    GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
    if (gtk_sorter_get_order(sorter) != GTK_SORTER_ORDER_NONE)
        gtk_sorter_changed(sorter, GTK_SORTER_CHANGE_DIFFERENT);
    g_hash_table_foreach(self->bound, (GHFunc)fill, NULL);
}

const char *tr_region_columns_pick(const tr_region_columns *self, double x, double y)
{
    GtkWidget *under = gtk_widget_pick(GTK_WIDGET(self->view), x, y, GTK_PICK_DEFAULT);
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->bound);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);) {
        GtkWidget *label = gtk_list_item_get_child(item);
        if (under == label || under == gtk_widget_get_parent(label))
            return gtk_string_object_get_string(gtk_list_item_get_item(item));
    }
    return NULL;
}

static void free_columns(gpointer data)
{
    tr_region_columns *self = data;
    tr_result_unref(self->result);
    g_hash_table_unref(self->bound);
    g_free(self);
}

tr_region_columns *tr_region_columns_new(GtkColumnView *view, GtkStringList *names)
{
    tr_region_columns *self = g_new(tr_region_columns, 1);
    *self = (tr_region_columns){view, names, NULL, g_hash_table_new(NULL, NULL)};
    g_object_set_data_full(G_OBJECT(view), "tr-columns", self, free_columns);
    g_signal_connect(names, "items-changed", G_CALLBACK(number_items), NULL);
    return self;
}
