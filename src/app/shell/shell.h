/* The fixed parts of the window. Each keeps itself up to date, and what it is given outlives it. */
#pragma once

#include "app/models/session.h"
#include "app/widgets/widgets.h"

/* The image with a profile below it and one beside it. */
GtkWidget *tr_stage_new(TrSession *session);

/* A button for each canvas tool. */
GtkWidget *tr_tool_bar_new(TrSession *session);
GtkWidget *tr_region_page_new(TrSession *session);

/* A button for each kind of device, and a list of them all. */
GtkWidget *tr_device_switch_new(TrSession *session);

/* The pixel under the pointer, the region, the device at work, and the zoom. */
GtkWidget *tr_status_bar_new(TrSession *session);

/* Shows the progress of a load that takes a while, and offers to cancel it. */
GtkWidget *tr_loading_bar_new(TrSession *session);

/* The same for an export of every frame. */
GtkWidget *tr_export_bar_new(TrSession *session);

/* The sliders and their buttons. Hidden for a single image. */
GtkWidget *tr_frame_bar_new(TrSession *session);

/* What is being watched. Hidden while nothing is. */
GtkWidget *tr_watch_bar_new(TrSession *session);

/* The camera's name, its counts of frames and its controls. Hidden without one. */
GtkWidget *tr_camera_bar_new(TrSession *session);

/* Shows the session's problems until they are dismissed or withdrawn, or another file is opened. */
GtkWidget *tr_problem_bar_new(TrSession *session);

/* What shows before any image is open: how to open one, and the samples. */
GtkWidget *tr_welcome_new(void);

/* Remembers what is opened, and lists it at the end of the menu. */
void tr_recent_attach(TrSession *session, GMenu *open_menu);

/* The GtkRecentInfo of the last few files and folders that are still there. The caller owns it. */
GPtrArray *tr_recent_list(void);
