#include "app/models/region_edits.h"

#include "analysis/region_uses.h"

static tr_rect bounds_of(const TrSession *session)
{
    return tr_image_bounds(tr_frame_get(session->frame)->image);
}

tr_shown_outline tr_show_vertices(const TrSession *session, const tr_argument *argument,
                                  tr_outline *outline)
{
    if (argument)
        *outline = (tr_outline){TR_OUTLINE_POLYGON, argument->count,
                                g_memdup2(argument->numbers, argument->count * sizeof(double))};
    const tr_argument *corners = tr_document_get_argument(session->document, NULL, "corners");
    return (tr_shown_outline){tr_view_get_viewport(session->view), outline,
                              .panel = corners ? corners->numbers : NULL};
}

tr_shown_outline tr_show_outline(const TrSession *session, TrRegionItem *item, tr_outline *outline)
{
    const tr_argument *argument = item ? tr_region_item_get_argument(item) : NULL;
    const bool lone = argument && argument->parameter == &tr_parameter_region;
    tr_shown_outline shown = tr_show_vertices(session, lone ? argument : NULL, outline);
    tr_error unused;
    outline->kind = TR_OUTLINE_RECT;
    if (argument && argument->parameter == &tr_parameter_roi)
        tr_outline_parse(argument->text, outline, &unused);
    shown.box = item ? tr_region_item_get_region(item)->box : (tr_rect){0};
    return shown;
}

TrRegionItem *tr_region_at(const TrSession *session, tr_point at)
{
    TrRegionItem *found = NULL;
    for (guint i = tr_region_list_get_count(session->regions); i-- > 0;) {
        TrRegionItem *item = tr_region_list_get(session->regions, i);
        const tr_region *region = tr_region_item_get_region(item);
        if ((!found || region->area < tr_region_item_get_region(found)->area) &&
            tr_region_is_at(region, tr_view_get_viewport(session->view), at))
            found = item;
    }
    return found;
}

/* Revisions number regions by themselves, but the labels of an image are numbers too. */
static char *new_name(const tr_arguments *given, tr_outline_kind kind)
{
    const char *stem = kind == TR_OUTLINE_GRID ? "grid" : kind == TR_OUTLINE_POINTS ? "p" : NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < given->count; i++)
        if (given->items[i]->name)
            g_hash_table_add(taken, given->items[i]->name);
        else if (!stem && given->items[i]->parameter == &tr_parameter_rois)
            stem = "drawn";
    char *name = g_strdup(stem);
    for (uint32_t number = 2; name && g_hash_table_contains(taken, name); number++)
        tr_take_string(&name, g_strdup_printf("%s%u", stem, number));
    return name;
}

static void follow_name(const TrSession *session, tr_revision *draft, const tr_argument *old)
{
    const tr_arguments given = tr_arguments_of(&draft->analysis.shared, TR_REGIONS);
    for (uint32_t i = 0; draft->error.kind == TR_ERROR_NONE && i < given.count; i++)
        if (g_strcmp0(given.items[i]->name, draft->selected) == 0)
            tr_follow_region(&draft->analysis, old, given.items[i], bounds_of(session),
                             &draft->error);
}

void tr_put_region(const TrSession *session, tr_revision *draft, TrRegionItem *item,
                   const char *name, const tr_outline *outline)
{
    const tr_argument *old = item ? tr_region_item_get_argument(item) : NULL;
    const tr_arguments given = tr_arguments_of(&draft->analysis.shared, TR_REGIONS);
    /* The plots are to show the region, so a line, rings or a crosshair gives way. */
    tr_revision_select(draft, &(tr_selection){.region = tr_revision_selection(draft).region});
    if (outline->kind == TR_OUTLINE_RECT && !name && (old ? !old->name : given.count == 0)) {
        tr_revision_select(draft, &(tr_selection){.region = tr_outline_frame(outline)});
        return;
    }
    const tr_arguments now = tr_arguments_of(&draft->analysis.shared, TR_REGIONS);
    g_autofree char *own = name               ? g_strdup(name)
                           : old && old->name ? g_strdup(old->name)
                                              : new_name(&now, outline->kind);
    tr_text text = {0};
    tr_outline_print(outline, &text);
    if (tr_text_ok(&text, &draft->error))
        tr_revision_put_region(draft, old, own, text.data);
    tr_text_clear(&text);
    if (old && old->name && name)
        follow_name(session, draft, old);
    else if (old && old->name)
        tr_take_string(&draft->selected, g_strdup(tr_region_item_get_region(item)->name));
}

void tr_commit_region(TrSession *session, TrRegionItem *item, const tr_outline *outline,
                      tr_edit edit)
{
    tr_revision draft = tr_document_draft(session->document);
    tr_put_region(session, &draft, item, NULL, outline);
    tr_document_commit(session->document, &draft, edit, NULL);
}

void tr_remove_region(const TrSession *session, tr_revision *draft, TrRegionItem *item)
{
    const tr_argument *old = tr_region_item_get_argument(item);
    tr_follow_region(&draft->analysis, old, NULL, bounds_of(session), &draft->error);
    tr_revision_put_region(draft, old, NULL, NULL);
    g_clear_pointer(&draft->selected, g_free);
}
