/* Zooming and panning from the keyboard. */
#include "app/actions/actions.h"

#define PAN_SHARE 0.2

static void zoom(TrWindow *window, double factor)
{
    tr_view_zoom(window->session->view, factor);
}

static void zoom_to_fit(TrWindow *window)
{
    tr_view_fit(window->session->view);
}

static void zoom_to_pixels(TrWindow *window)
{
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(window));
    tr_view_zoom(window->session->view,
                 1 / (tr_view_get_viewport(window->session->view)->zoom * scale));
}

static void pan(TrWindow *window, tr_point way)
{
    const tr_viewport *viewport = tr_view_get_viewport(window->session->view);
    tr_view_pan(window->session->view, -way.x * PAN_SHARE * viewport->width,
                -way.y * PAN_SHARE * viewport->height);
}

static const tr_action actions[] = {
    {"zoom-in", N_("Zoom In"), "plus equal KP_Add <Control>plus <Control>equal", .step = zoom,
     .amount = 2, .is_enabled = tr_window_has_image},
    {"zoom-out", N_("Zoom Out"), "minus KP_Subtract <Control>minus", .step = zoom, .amount = 0.5,
     .is_enabled = tr_window_has_image},
    {"zoom-fit", N_("Fit the Window"), "0 <Control>0", .activate = zoom_to_fit,
     .is_enabled = tr_window_has_image},
    {"zoom-actual", N_("Actual Size"), "1 <Control>1", .activate = zoom_to_pixels,
     .is_enabled = tr_window_has_image},
    {"pan-left", N_("Pan Left"), "<Alt>Left", .shift = pan, .by = {-1, 0}},
    {"pan-right", N_("Pan Right"), "<Alt>Right", .shift = pan, .by = {1, 0}},
    {"pan-up", N_("Pan Up"), "<Alt>Up", .shift = pan, .by = {0, -1}},
    {"pan-down", N_("Pan Down"), "<Alt>Down", .shift = pan, .by = {0, 1}},
};

const tr_action_group tr_actions_navigate = {N_("Zoom and Pan"), actions,
                                             .count = TR_COUNT(actions)};
