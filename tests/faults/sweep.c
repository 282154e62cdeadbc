/* With a FAULT that names no call, runs the command once without a fault, and then once for each
 * call that could fail. What each run prints is followed by "\f STATUS LEAKED\f". If
 * FAULT_OUTPUT names a file that a run writes, it is then moved to that name with ".CALL" added. */
#include "fault.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int real_main(int argc, char **argv) __asm__("__real_main");
int sweep(int argc, char **argv) __asm__("__wrap_main");

enum {
    MOST_ARGUMENTS = 32,
    MOST_DESCRIPTORS = 64,
};

static long count_held(void)
{
    long held = fault_held;
    for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++)
        held += fcntl(descriptor, F_GETFD) >= 0;
    return held;
}

static void set_aside(const char *path, long call)
{
    char kept[PATH_MAX];
    snprintf(kept, sizeof kept, "%s.%ld", path, call);
    renameat(AT_FDCWD, path, AT_FDCWD, kept);
}

int sweep(int argc, char **argv)
{
    const char *fault = getenv("FAULT"), *output = getenv("FAULT_OUTPUT");
    if (!fault || strchr(fault, ':') || argc >= MOST_ARGUMENTS)
        return real_main(argc, argv);
    for (long call = 0; call == 0 || fault_happened(); call++) {
        char *arguments[MOST_ARGUMENTS] = {0}; /* the parser reorders them */
        memcpy(arguments, argv, (size_t)argc * sizeof *argv);
        const long held = count_held();
        fault_aim(call);
        const int status = real_main(argc, arguments);
        fprintf(stderr, "\f%d %ld\f", status, count_held() - held);
        if (output)
            set_aside(output, call);
    }
    return 0;
}
