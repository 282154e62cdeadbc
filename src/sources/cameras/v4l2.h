/* Webcams, through the kernel's Video4Linux2. */
#pragma once

#include "sources/cameras/driver.h"

#include <poll.h>
#include <sys/types.h>

extern const tr_camera_driver tr_v4l2_driver;

/* Every call that touches a device, each as in the C library. */
typedef struct {
    int (*open)(const char *path);
    int (*ioctl)(int descriptor, unsigned long request, void *argument);
    void *(*mmap)(void *address, size_t length, int protection, int flags, int descriptor,
                  off_t offset);
    int (*munmap)(void *address, size_t length);
    int (*poll)(struct pollfd *waited, nfds_t count, int timeout_ms);
    int (*close)(int descriptor);
} tr_v4l2_system;

/* Tests put a simulated device here, before any thread starts. */
extern tr_v4l2_system tr_v4l2;
