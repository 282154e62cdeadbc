/* The fixed parts of the window. Each keeps itself up to date, and what it is given outlives it. */
#pragma once

#include "app/state/loader.h"
#include "app/state/view.h"
#include "app/widgets.h"

/* The image with a profile below it and one beside it. */
GtkWidget *tr_stage_new(TrView *view);

/* A button for each canvas tool. */
GtkWidget *tr_tool_bar_new(void);

/* A button for each kind of device, and a list of them all. */
GtkWidget *tr_device_switch_new(TrSession *session);

/* The pixel under the pointer, the region, the device at work, and the zoom. */
GtkWidget *tr_status_bar_new(TrView *view);

/* Shows the progress of a load that takes a while, and offers to cancel it. */
GtkWidget *tr_loading_bar_new(TrLoader *loader);

/* Shows the session's problems until they are dismissed or withdrawn, or another file is opened. */
GtkWidget *tr_problem_bar_new(TrSession *session, TrLoader *loader);

/* What shows before any image is open: how to open one, and the samples. */
GtkWidget *tr_welcome_new(void);
