/* A click measures the bright feature under it, and a drag pans. */
#include "app/canvas/tools.h"
#include "app/state/findings.h"

#include <glib/gi18n.h>

static const char *cursor(G_GNUC_UNUSED const TrView *view, G_GNUC_UNUSED tr_point at)
{
    return "cell";
}

static void pan(TrView *view, const tr_drag *drag)
{
    tr_tool_pan.drag(view, drag);
}

const tr_tool tr_tool_spot = {
    .name = "spot",
    .title = N_("Measure a Spot"),
    .icon = "tr-spot-symbolic",
    .key = "o",
    .cursor = cursor,
    .drag = pan,
    .click = tr_spot_pick,
};
