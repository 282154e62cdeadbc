/* Adding regions, and what is done to the selected one. Their menus are in ui/region-menus.ui. */
#include "app/actions/actions.h"

#include "app/canvas/tools.h"
#include "app/dialogs/dialogs.h"
#include "app/models/region_table.h"
#include "app/widgets/region_menu.h"
#include "operations/operations.h"

#define COPY_OFFSET 16.0
#define TURN_DEGREES 5.0
#define POINT_SHARE 0.04
#define PANEL_INSET 0.1

static TrRegionItem *selected(const TrWindow *window)
{
    return tr_region_list_get_selected(window->session->regions);
}

static tr_rect bounds_of(const TrWindow *window)
{
    return tr_image_bounds(tr_frame_get(window->session->frame)->image);
}

static const char *selected_name(const TrWindow *window)
{
    return selected(window) ? tr_region_item_get_region(selected(window))->name : NULL;
}

static bool has_selected(TrWindow *window)
{
    return selected(window) != NULL;
}

static bool has_name(TrWindow *window)
{
    return selected_name(window) != NULL;
}

static bool has_outline(TrWindow *window)
{
    return selected(window) && !tr_region_item_get_argument(selected(window))->content;
}

static bool has_table(TrWindow *window)
{
    return tr_window_has_image(window) &&
           tr_has_named_regions(tr_document_get_shared(window->session->document));
}

static void add(TrWindow *window)
{
    const tr_viewport *viewport = tr_view_get_viewport(window->session->view);
    const tr_point centre = {viewport->width / 2, viewport->height / 2};
    const double size = fmin(fmin(viewport->image_width, viewport->image_height) * viewport->zoom,
                             fmin(viewport->width, viewport->height)) /
                        8;
    g_auto(tr_outline) outline = {0};
    tr_error unused;
    if (tr_outline_draw(&outline, tr_current_tool(window->session)->outline, viewport, centre,
                        (tr_point){centre.x + size, centre.y + 0.7 * size}, &unused))
        tr_commit_region(window->session, NULL, &outline, TR_EDIT_ONCE);
}

/* It takes the place of the selected rectangle, if that is `drawn`, or else covers the image. */
static void put_grid(TrWindow *window, tr_rect drawn)
{
    const tr_rect box = tr_rect_is_empty(drawn) ? bounds_of(window) : drawn;
    double numbers[] = {box.x, box.y, box.width, box.height, MIN(box.width, 3), MIN(box.height, 3)};
    tr_revision draft = tr_document_draft(window->session->document);
    if (!tr_rect_is_empty(drawn))
        tr_remove_region(window->session, &draft, selected(window));
    tr_put_region(window->session, &draft, NULL, NULL,
                  &(tr_outline){TR_OUTLINE_GRID, TR_COUNT(numbers), numbers});
    if (tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL))
        tr_region_dialog_show(window);
}

static void add_grid(TrWindow *window)
{
    put_grid(window, (tr_rect){0});
}

static void divide(TrWindow *window)
{
    put_grid(window, window->session->selection.region);
}

static bool has_rectangle(TrWindow *window)
{
    return has_selected(window) && !tr_rect_is_empty(window->session->selection.region);
}

static void add_points(TrWindow *window, double count)
{
    const tr_rect bounds = bounds_of(window);
    double numbers[] = {count, ceil(POINT_SHARE * MIN(bounds.width, bounds.height))};
    tr_commit_region(window->session, NULL,
                     &(tr_outline){TR_OUTLINE_POINTS, TR_COUNT(numbers), numbers}, TR_EDIT_ONCE);
}

static bool has_corners(TrWindow *window)
{
    return tr_document_get_argument(window->session->document, NULL, "corners") != NULL;
}

static bool can_have_corners(TrWindow *window)
{
    return tr_window_has_image(window) &&
           (has_corners(window) || MIN(bounds_of(window).width, bounds_of(window).height) > 1);
}

static void toggle_corners(TrWindow *window)
{
    const tr_rect bounds = bounds_of(window);
    const double left = floor(PANEL_INSET * bounds.width), right = bounds.width - 1 - left;
    const double top = floor(PANEL_INSET * bounds.height), bottom = bounds.height - 1 - top;
    const double corners[] = {left, top, right, top, right, bottom, left, bottom};
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set_numbers(&draft, NULL, "corners", corners,
                            has_corners(window) ? 0 : TR_COUNT(corners));
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
    g_object_set(window->session->view, "tool", tr_tool_region.name, NULL);
}

static void duplicate(TrWindow *window)
{
    g_auto(tr_outline) outline = {0};
    const tr_shown_outline shown = tr_show_outline(window->session, selected(window), &outline);
    const double offset = ceil(COPY_OFFSET / shown.viewport->zoom);
    tr_outline_move(&outline, (tr_point){offset, offset}, bounds_of(window));
    tr_commit_region(window->session, NULL, &outline, TR_EDIT_ONCE);
}

static void delete_selected(TrWindow *window)
{
    tr_revision draft = tr_document_draft(window->session->document);
    tr_remove_region(window->session, &draft, selected(window));
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
}

static void delete_all(TrWindow *window)
{
    TrRegionList *regions = window->session->regions;
    tr_revision draft = tr_document_draft(window->session->document);
    const tr_argument *last = NULL;
    for (guint i = 0; i < tr_region_list_get_count(regions); i++) {
        TrRegionItem *item = tr_region_list_get(regions, i);
        if (tr_region_item_get_argument(item) != last)
            tr_remove_region(window->session, &draft, item);
        last = tr_region_item_get_argument(item);
    }
    /* A file that does not fit the image has no items. */
    tr_revision_set(&draft, NULL, "rois", NULL);
    tr_revision_set(&draft, NULL, "corners", NULL);
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
}

static void exclude(TrWindow *window)
{
    const tr_argument *region = tr_region_item_get_argument(selected(window));
    g_autofree char *outline = g_strconcat(region->name ? "" : "rect:", region->text, NULL);
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set(&draft, NULL, "exclude", outline);
    tr_remove_region(window->session, &draft, selected(window));
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
}

static bool can_turn(TrWindow *window)
{
    g_auto(tr_outline) outline = {0};
    tr_show_outline(window->session, selected(window), &outline);
    return tr_outline_can_turn(&outline);
}

static void turn(TrWindow *window, double degrees)
{
    g_auto(tr_outline) outline = {0};
    tr_show_outline(window->session, selected(window), &outline);
    tr_error unused;
    if (tr_outline_turn(&outline, degrees, &unused))
        tr_commit_region(window->session, selected(window), &outline, TR_EDIT_KEYS);
}

static void step(TrWindow *window, double way)
{
    TrRegionList *regions = window->session->regions;
    const guint count = tr_region_list_get_count(regions);
    guint index = 0;
    while (index < count && tr_region_list_get(regions, index) != selected(window))
        index++;
    if (count == 0)
        return;
    index = way < 0 ? (index + count - 1) % count : index + 1 < count ? index + 1 : 0;
    tr_document_select_region(window->session->document,
                              tr_region_item_get_region(tr_region_list_get(regions, index))->name);
}

static bool has_role(TrWindow *window, const char *role)
{
    const tr_measurement *rows =
        tr_revision_table(tr_document_get(window->session->document), false);
    const tr_parameter *parameter = tr_parameter_find(tr_operation_stats.parameters, role);
    return rows && has_name(window) &&
           g_strcmp0(tr_string(&rows->arguments, parameter), selected_name(window)) == 0;
}

static void toggle_role(TrWindow *window, const char *role)
{
    const char *name = has_role(window, role) ? NULL : selected_name(window);
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set(&draft, tr_keep_region_table(&draft, false), role, name);
    const tr_measurement *summary = tr_revision_table(&draft, true);
    if (summary && g_str_equal(role, "background"))
        tr_revision_set(&draft, summary->name, role, name);
    tr_document_commit(window->session->document, &draft, TR_EDIT_ONCE, NULL);
}

static void show_menu(TrWindow *window)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    focus = focus ? focus : GTK_WIDGET(window);
    tr_show_region_menu(focus, gtk_widget_get_width(focus) / 2.0,
                        gtk_widget_get_height(focus) / 2.0, has_selected(window));
}

static bool is_sketching(TrWindow *window)
{
    return tr_is_sketching(window->session);
}

static void finish_sketch(TrWindow *window)
{
    tr_finish_sketch(window->session);
}

static void cancel_sketch(TrWindow *window)
{
    tr_cancel_sketch(window->session);
}

static const tr_action actions[] = {
    {"add-region", N_("Add a Region"), "Insert", .activate = add,
     .is_enabled = tr_window_has_image},
    {"add-grid", N_("Add a Grid…"), .activate = add_grid, .is_enabled = tr_window_has_image},
    {"divide-region", N_("Divide into a Grid…"), .activate = divide, .is_enabled = has_rectangle},
    {"add-5-points", N_("Add 5 Points"), .step = add_points, .amount = 5,
     .is_enabled = tr_window_has_image},
    {"add-9-points", N_("Add 9 Points"), .step = add_points, .amount = 9,
     .is_enabled = tr_window_has_image},
    {"add-13-points", N_("Add 13 Points"), .step = add_points, .amount = 13,
     .is_enabled = tr_window_has_image},
    {"corners", N_("Panel Corners"), .activate = toggle_corners, .is_on = has_corners,
     .is_enabled = can_have_corners},
    {"finish-outline", N_("Finish the Polygon or Path"), "Return KP_Enter",
     .activate = finish_sketch, .is_enabled = is_sketching},
    {"cancel-outline", N_("Give Up the Polygon or Path"), "Escape", .activate = cancel_sketch,
     .is_enabled = is_sketching},
    {"next-region", N_("Next Region"), "<Control>Page_Down", .step = step, .amount = 1,
     .is_enabled = has_table},
    {"previous-region", N_("Previous Region"), "<Control>Page_Up", .step = step, .amount = -1,
     .is_enabled = has_table},
    {"edit-region", N_("Rename or Edit the Region…"), "F2", .activate = tr_region_dialog_show,
     .is_enabled = has_outline},
    {"duplicate-region", N_("Duplicate the Region"), "<Control>j", .activate = duplicate,
     .is_enabled = has_outline},
    {"delete-region", N_("Delete the Region"), "Delete", .activate = delete_selected,
     .is_enabled = has_selected},
    {"delete-regions", N_("Delete All Regions"), .activate = delete_all, .is_enabled = has_table},
    {"exclude-region", N_("Exclude Its Pixels"), .activate = exclude, .is_enabled = has_outline},
    {"rotate-left", N_("Rotate Anticlockwise"), "<Control>bracketleft", .step = turn,
     .amount = TURN_DEGREES, .is_enabled = can_turn},
    {"rotate-right", N_("Rotate Clockwise"), "<Control>bracketright", .step = turn,
     .amount = -TURN_DEGREES, .is_enabled = can_turn},
    {"background", N_("Use as Background"), .subject = "background", .choose = toggle_role,
     .shows = has_role, .is_enabled = has_name},
    {"reference", N_("Use as Reference"), .subject = "reference", .choose = toggle_role,
     .shows = has_role, .is_enabled = has_name},
    {"limits", N_("Set Limits…"), "<Control><Alt>l", .activate = tr_limits_dialog_show,
     .is_enabled = has_table},
    {"region-menu", N_("The Regions' Menu"), "<Shift>F10 Menu", .activate = show_menu,
     .is_enabled = tr_window_has_image},
};

const tr_action_group tr_actions_regions = {N_("Regions"), actions, .count = TR_COUNT(actions)};
