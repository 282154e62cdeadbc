/* Stepping through a stack or a series of files, and measuring all of it. */
#include "app/actions/actions.h"
#include "app/frames/frames.h"

static bool has_many(TrWindow *window)
{
    return tr_document_is_one_of_many(&window->session->document);
}

static void go_to(TrWindow *window, tr_place place)
{
    tr_player_set_playing(window, false);
    tr_loader_go_to(window->loader, place);
}

static void step(TrWindow *window, bool forwards)
{
    tr_place place;
    if (tr_loader_neighbour(window->loader, forwards, &place))
        go_to(window, place);
}

static void next(TrWindow *window)
{
    step(window, true);
}

static void previous(TrWindow *window)
{
    step(window, false);
}

static void first(TrWindow *window)
{
    go_to(window, (tr_place){0});
}

static void last(TrWindow *window)
{
    go_to(window, (tr_place){window->session->document.sequence->count - 1, TR_LAST_FRAME});
}

static void play(TrWindow *window)
{
    tr_player_set_playing(window, !tr_player_is_playing(window));
}

static const tr_action actions[] = {
    {"next-frame", N_("Next Frame or File"), "period Page_Down", .activate = next,
     .is_enabled = has_many},
    {"previous-frame", N_("Previous Frame or File"), "comma Page_Up", .activate = previous,
     .is_enabled = has_many},
    {"first-frame", N_("First Frame"), "Home", .activate = first, .is_enabled = has_many},
    {"last-frame", N_("Last Frame"), "End", .activate = last, .is_enabled = has_many},
    {"play", N_("Play or Pause"), "space", .activate = play, .is_enabled = has_many,
     .is_on = tr_player_is_playing},
};

const tr_action_group tr_actions_frames = {N_("Stacks and Folders"), actions,
                                           .count = TR_COUNT(actions)};
