/* Pans with the first button, for pointers that have no middle one. */
#include "app/canvas/tools.h"

#include <glib/gi18n.h>

static const char *cursor(G_GNUC_UNUSED const TrSession *session, G_GNUC_UNUSED tr_point at)
{
    return "grab";
}

static void pan(TrSession *session, const tr_drag *drag)
{
    tr_view_pan(session->view, drag->to.x - drag->previous.x, drag->to.y - drag->previous.y);
}

const tr_tool tr_tool_pan = {
    .name = "pan",
    .title = N_("Pan the Image"),
    .icon = "tr-pan-symbolic",
    .key = "h",
    .cursor = cursor,
    .drag = pan,
};
