/* The columns and rows of the Regions table, which follow a result of `stats`. */
#pragma once

#include "model/result.h"

#include <gtk/gtk.h>

typedef struct tr_region_columns tr_region_columns;

/* `names` is the list, empty for now, that the view sorts and shows. They last as the view does. */
tr_region_columns *tr_region_columns_new(GtkColumnView *view, GtkStringList *names);

/* The result has a column `roi`, or is NULL. While its regions and columns stay the same, only the
 * cells that have widgets are written again, and the view stays where it was scrolled to. */
void tr_region_columns_show(tr_region_columns *self, tr_result *result);

/* The row of the result that an item of the names stands for. */
size_t tr_region_row_of(gpointer item);

/* The name of the region whose cell is at a point of the view, or NULL. */
const char *tr_region_columns_pick(const tr_region_columns *self, double x, double y);
