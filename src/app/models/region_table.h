/* The numbers of the Regions table: a row for each region, and a summary over them. Each comes from
 * the document's own `stats` if it has one, and until then from one that is the window's. */
#pragma once

#include "app/models/session.h"

TrMeasurement *tr_region_table(const TrSession *session, bool summary);

/* Whether the region at this place in the list is outside its limits, as last measured. */
bool tr_region_fails(const TrSession *session, guint index);

/* The name of that `stats` in a draft, to which it is added if need be, so that it is saved and run
 * with whatever is then set in it. NULL if it could not be added. */
const char *tr_keep_region_table(tr_revision *draft, bool summary);
