#include "fault.h"

#include <stdlib.h>
#include <string.h>

atomic_long fault_held;

static const char *setting = "";
static long target;
static atomic_long calls;

__attribute__((constructor)) static void read_setting(void)
{
    const char *value = getenv("FAULT");
    setting = value ? value : "";
    const char *colon = strchr(setting, ':');
    target = colon ? strtol(colon + 1, NULL, 10) : 0;
}

bool fault_due(const char *kind)
{
    const size_t length = strcspn(setting, ":+");
    if (length != strlen(kind) || strncmp(setting, kind, length) != 0 || target == 0)
        return false;
    const long call = ++calls;
    return call == target || (call > target && strchr(setting, '+'));
}

void fault_aim(long call)
{
    target = call;
    calls = 0;
}

bool fault_happened(void)
{
    return calls >= target;
}
