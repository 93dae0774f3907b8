/* Where each operating system keeps OpenCL. */
#ifndef CLUTCH_DRIVER_PATHS_H
#define CLUTCH_DRIVER_PATHS_H

#include <stddef.h>

typedef enum clutch__system {
    CLUTCH__LINUX = 1 << 0,
    CLUTCH__ANDROID_32 = 1 << 1,
    CLUTCH__ANDROID_64 = 1 << 2,
    CLUTCH__OPENHARMONY = 1 << 3,
    CLUTCH__MACOS = 1 << 4,
    CLUTCH__WINDOWS = 1 << 5,
    CLUTCH__ANDROID = CLUTCH__ANDROID_32 | CLUTCH__ANDROID_64,
} clutch__system;

typedef enum clutch__path_role {
    CLUTCH__PATH_OPENCL, /* A loader, or a library that is all of OpenCL. The first with a device is used. */
    CLUTCH__PATH_VENDOR_FOLDER, /* Holds .icd files; read when no such library has a device. */
    CLUTCH__PATH_GPU_DRIVER,    /* Tried when there is still no GPU. */
    CLUTCH__PATH_CPU_DRIVER,    /* Tried when there is still no device. */
} clutch__path_role;

typedef struct clutch__path {
    unsigned systems;
    clutch__path_role role;
    const char *path;
} clutch__path;

/* In the order of trial, ending with a NULL path. */
extern const clutch__path clutch__paths[];

/* The system that the library was compiled for. */
clutch__system clutch__host_system(void);

/* What to do there when nothing is found. */
const char *clutch__system_advice(clutch__system system);

#endif
