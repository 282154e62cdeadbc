/* Zooming and panning from the keyboard. */
#include "app/actions/actions.h"

#define PAN_SHARE 0.2

static void zoom_in(TrWindow *window)
{
    tr_view_zoom(window->session->view, 2);
}

static void zoom_out(TrWindow *window)
{
    tr_view_zoom(window->session->view, 0.5);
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

static void pan(TrSession *session, double across, double down)
{
    tr_view_pan(session->view, -across * PAN_SHARE * tr_view_get_viewport(session->view)->width,
                -down * PAN_SHARE * tr_view_get_viewport(session->view)->height);
}

static void pan_left(TrWindow *window)
{
    pan(window->session, -1, 0);
}

static void pan_right(TrWindow *window)
{
    pan(window->session, 1, 0);
}

static void pan_up(TrWindow *window)
{
    pan(window->session, 0, -1);
}

static void pan_down(TrWindow *window)
{
    pan(window->session, 0, 1);
}

static const tr_action actions[] = {
    {"zoom-in", N_("Zoom In"), "plus equal KP_Add <Control>plus <Control>equal",
     .activate = zoom_in, .is_enabled = tr_window_has_image},
    {"zoom-out", N_("Zoom Out"), "minus KP_Subtract <Control>minus", .activate = zoom_out,
     .is_enabled = tr_window_has_image},
    {"zoom-fit", N_("Fit the Window"), "0 <Control>0", .activate = zoom_to_fit,
     .is_enabled = tr_window_has_image},
    {"zoom-actual", N_("Actual Size"), "1 <Control>1", .activate = zoom_to_pixels,
     .is_enabled = tr_window_has_image},
    {"pan-left", N_("Pan Left"), "<Alt>Left", .activate = pan_left},
    {"pan-right", N_("Pan Right"), "<Alt>Right", .activate = pan_right},
    {"pan-up", N_("Pan Up"), "<Alt>Up", .activate = pan_up},
    {"pan-down", N_("Pan Down"), "<Alt>Down", .activate = pan_down},
};

const tr_action_group tr_actions_navigate = {N_("Zoom and Pan"), actions,
                                             .count = TR_COUNT(actions)};
