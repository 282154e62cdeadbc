/* A module keeps a heavy library out of the programs until it is needed. It is the shared object
 * transect-NAME.so, from the package transect-module-NAME, and may call any function of the core.
 * To add one, give it a row in `modules` (see meson.build). */
#pragma once

#include "base/error.h"

typedef struct {
    const char *version;
    const void *interface;
} tr_module;

/* Written once in each module. `interface` points to a table whose type the caller knows. */
#define TR_MODULE(interface)                                                                       \
    __attribute__((visibility("default"))) const tr_module tr_this_module = {TR_VERSION, interface}

/* The module's interface, which lasts until the program ends. The module is looked for beside the
 * program and in ../lib/transect, or else only in the folder that TRANSECT_MODULES names. `purpose`
 * starts the error, as "reading OpenEXR". Any thread may call this, as often as it likes. */
const void *tr_module_load(const char *name, const char *purpose, tr_error *error);

/* A module's free(). With it all of our memory passes through the program, where tests count it. */
void tr_module_free(void *memory);
