/* A click measures the bright feature under it, and a drag pans. */
#include "app/canvas/tools.h"
#include "app/models/findings.h"

#include <glib/gi18n.h>

static const char *cursor(G_GNUC_UNUSED const TrSession *session, G_GNUC_UNUSED tr_point at)
{
    return "cell";
}

static void pan(TrSession *session, const tr_drag *drag)
{
    tr_tool_pan.drag(session, drag);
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
