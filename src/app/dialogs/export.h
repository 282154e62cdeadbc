/* All that can be exported, by name: one of those below, or a measurement's. */
#pragma once

#include "app/shell/window.h"

#define TR_EXPORT_COLUMNS "(columns)"
#define TR_EXPORT_ROWS "(rows)"
#define TR_EXPORT_PLOT "(plot)"
#define TR_EXPORT_ROW_PLOT "(row plot)"
#define TR_EXPORT_PICTURE "(picture)"
#define TR_EXPORT_REPORT "(report)"
#define TR_EXPORT_CLIPPING "(clipping test)"
#define TR_EXPORT_OVER_TIME "(over time)"
#define TR_EXPORT_TIMING "(timing)"

typedef struct {
    const char *name;
    const char *title;
    const char *word; /* follows the image's name in the file's */
    const char *
        suffix; /* "csv" for a table, "svg" for a plot, "png" or "tif"; the first that is offered */
} tr_exportable;

/* The tr_exportable of all that there is now. The caller owns the array; the strings last. */
GArray *tr_export_list(TrWindow *window);

/* Whether it can be exported now: of the frame on screen, and of every frame. */
bool tr_can_export(TrWindow *window, const char *name);
bool tr_can_export_all(TrWindow *window, const char *name);

/* Asks for a file, offering one with this suffix or for NULL the usual one, and writes it. */
void tr_export(TrWindow *window, const char *name, bool every_frame, const char *suffix);

/* The same for a measurement that makes an image, which is then opened in a new window. */
void tr_export_and_open(TrWindow *window, const char *name);

/* Asks what to export, of which frames and in which format, and then does as above. */
void tr_export_dialog_show(TrWindow *window);
