/* Shows a result's rows in a GtkColumnView. */
#pragma once

#include "render/shown_columns.h"

#include <gtk/gtk.h>

/* With `columns`, it has their titles and short numbers. With NULL, it has every column under its
 * name. The result may be NULL, and a reference to it is kept. */
void tr_table_view_show(GtkColumnView *view, tr_result *result, const tr_shown_column *columns,
                        size_t count);
