#include "app/models/region_table.h"

#include "operations/operations.h"

TrMeasurement *tr_region_table(const TrSession *session, bool summary)
{
    const tr_measurement *kept = tr_revision_table(tr_document_get(session->document), summary);
    return tr_session_find(session, kept      ? kept->name
                                    : summary ? TR_REGION_SUMMARY
                                              : TR_REGION_ROWS);
}

bool tr_region_fails(const TrSession *session, guint index)
{
    const tr_result *result = tr_measurement_get_result(tr_region_table(session, false));
    if (!result || !result->fails_limits || !result->regions || index >= result->regions->count)
        return false;
    const tr_region *region =
        tr_region_item_get_region(tr_region_list_get(session->regions, index));
    return g_strcmp0(region->name, result->regions->items[index].name) == 0 &&
           tr_table_get(&result->table, index, "pass") == 0;
}

const char *tr_keep_region_table(tr_revision *draft, bool summary)
{
    const tr_measurement *kept = tr_revision_table(draft, summary);
    if (kept || !summary)
        return kept ? kept->name : tr_revision_add(draft, &tr_operation_stats);
    /* The summary starts with the background of the rows, which are saved beside it. */
    if (!tr_revision_table(draft, false))
        tr_revision_add(draft, &tr_operation_stats);
    const char *name = tr_analysis_find(&draft->analysis, "summary") ? NULL : "summary";
    tr_measurement *added =
        tr_analysis_add(&draft->analysis, &tr_operation_stats, name, &draft->error);
    if (!added)
        return NULL;
    tr_summary_arguments(tr_revision_table(draft, false), &added->arguments, &draft->error);
    return added->name;
}
