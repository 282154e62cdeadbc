/* Files that lie beside the program, so that a build runs without being installed. */
#pragma once

/* The absolute path of `relative`, from the program's folder, or NULL if there is no such file.
 * The caller frees it. */
char *tr_beside_program(const char *relative);

#define TR_APP_ID "app.transect.Transect"
#define TR_RESOURCES "/app/transect/Transect"
