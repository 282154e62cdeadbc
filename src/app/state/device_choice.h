/* Which device a session measures on. Private to the session. */
#pragma once

#include "app/state/session.h"

/* Takes the device that the request names, or says which stands in for it. */
void tr_device_choice_start(TrSession *session, const tr_device_list *devices);

/* Moves on to the next device, aloud. False if the device is not at fault, or is the last. */
bool tr_device_choice_fall_back(TrSession *session, const tr_error *error);
