/* The document's regions as they lie on the frame: a GListModel of TrRegionItem, with one for each
 * cell of a grid and for each region of a file. It is empty until an image is open. An edit
 * replaces only the items of the arguments that it changed. Edit with region_edits.h, and
 * select with tr_document_select_region().
 *
 * The list's property: selected. An item's: name (NULL for a lone --region), outline (its
 * argument's text) */
#pragma once

#include "analysis/regions.h"
#include "app/models/document.h"
#include "app/models/frame.h"

G_DECLARE_FINAL_TYPE(TrRegionItem, tr_region_item, TR, REGION_ITEM, TrModel)

/* Its name, its box and its pixels. */
const tr_region *tr_region_item_get_region(TrRegionItem *self);

/* The --region, --roi or --rois that it comes from. */
const tr_argument *tr_region_item_get_argument(TrRegionItem *self);

G_DECLARE_FINAL_TYPE(TrRegionList, tr_region_list, TR, REGION_LIST, TrModel)

TrRegionList *tr_region_list_new(TrDocument *document, TrFrame *frame);

/* The region that the plots follow, or NULL for the whole image. */
TrRegionItem *tr_region_list_get_selected(TrRegionList *self);

/* The items without references, for going through them all. */
guint tr_region_list_get_count(TrRegionList *self);
TrRegionItem *tr_region_list_get(TrRegionList *self, guint index);
