#include "app/actions/actions.h"

const tr_action_group *const tr_action_groups[] = {
    &tr_actions_open,         //
    &tr_actions_live,         //
    &tr_actions_keeping,      //
    &tr_actions_correct,      //
    &tr_actions_export,       //
    &tr_actions_copy,         //
    &tr_actions_command,      //
    &tr_actions_image,        //
    &tr_actions_measure,      //
    &tr_actions_regions,      //
    &tr_actions_region_files, //
    &tr_actions_shape,        //
    &tr_actions_cards,        //
    &tr_actions_frames,       //
    &tr_actions_navigate,     //
    &tr_actions_plot,         //
    &tr_actions_view,         //
    &tr_actions_lab,          //
    &tr_actions_general,      //
    NULL,
};
