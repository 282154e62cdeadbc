/* The device that every machine has: the reductions in threaded, vectorised C. */
#pragma once

#include "backends/device.h"

void tr_host_describe(tr_device_info *info);
tr_device *tr_host_open(tr_error *error);
