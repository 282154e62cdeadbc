/* What the user does to regions. A cell, a point or a region of a file is edited together with the
 * others that its argument gives. Each edit can be undone. */
#pragma once

#include "app/models/session.h"
#include "render/outline_edit.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_outline, tr_outline_clear)

/* Fills an empty outline with an item's, and returns how it is seen. It stays {0} for NULL and for
 * a region of a file, which have none. */
tr_shown_outline tr_show_outline(const TrSession *session, TrRegionItem *item, tr_outline *outline);

/* The same for an argument that lists points, which may be NULL, as a polygon. */
tr_shown_outline tr_show_vertices(const TrSession *session, const tr_argument *argument,
                                  tr_outline *outline);

/* The smallest region at a point of the canvas, or NULL. */
TrRegionItem *tr_region_at(const TrSession *session, tr_point at);

/* Gives a draft's region another outline and selects it, or with no `item` adds one. A NULL `name`
 * keeps its name, or finds it one. The first rectangle gets none, and so adds no column to tables.
 * What names the region follows it. */
void tr_put_region(const TrSession *session, tr_revision *draft, TrRegionItem *item,
                   const char *name, const tr_outline *outline);

/* The same as an edit of the document, which keeps the name. */
void tr_commit_region(TrSession *session, TrRegionItem *item, const tr_outline *outline,
                      tr_edit edit);

/* Removes it from a draft, with all that names it. */
void tr_remove_region(const TrSession *session, tr_revision *draft, TrRegionItem *item);
