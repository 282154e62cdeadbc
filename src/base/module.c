#include "base/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_in(const char *folder, const char *below, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s%s/transect-%s.so", folder, below, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

static bool find(const char *name, char path[PATH_MAX])
{
    const char *chosen = secure_getenv("TRANSECT_MODULES");
    if (chosen && chosen[0])
        return is_in(chosen, "", name, path);
    char folder[PATH_MAX] = "";
    char *slash =
        readlink("/proc/self/exe", folder, PATH_MAX - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (!slash)
        return false;
    *slash = '\0';
    return is_in(folder, "", name, path) || is_in(folder, "/../lib/transect", name, path);
}

const void *tr_module_load(const char *name, const char *purpose, tr_error *error)
{
    char path[PATH_MAX];
    const char *cause = "it is not installed";
    if (find(name, path)) {
        /* It is never closed, so a second call only finds it again. */
        void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        const tr_module *module = handle ? dlsym(handle, "tr_this_module") : NULL;
        if (module && strcmp(module->version, TR_VERSION) == 0)
            return module->interface;
        cause = module ? "it is of another version" : dlerror();
    }
    tr_error_set(error, TR_ERROR_IO,
                 "%s needs a module: install the package transect-module-%s (%s)", purpose, name,
                 cause);
    return NULL;
}

void tr_module_free(void *memory)
{
    free(memory);
}
