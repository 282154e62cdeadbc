/* What is remembered from one run to the next. Nothing here but the device bears on a number. */
#pragma once

#include "app/shell/window.h"

/* NULL if the schema is missing; the functions below then do nothing. */
GSettings *tr_settings_new(void);

/* The device of the last run, for the caller to free, or NULL. */
char *tr_settings_recall_device(GSettings *settings);

/* Gives a window that is not yet shown its remembered state, and keeps that up to date. */
void tr_settings_attach(GSettings *settings, TrWindow *window);
