/* Plays the open frames round and round, and never skips one.
 *
 * Writable properties: playing, rate (in frames a second) */
#pragma once

#include "app/models/loader.h"

G_DECLARE_FINAL_TYPE(TrPlayer, tr_player, TR, PLAYER, TrModel)

TrPlayer *tr_player_new(TrLoader *loader, TrMeasurements *measurements);
void tr_player_stop(TrPlayer *self);
