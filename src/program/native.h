/* Machine code for NVIDIA, whose OpenCL binaries are PTX that it compiles again at each load.
 *
 * clCreateProgramWithBinary also takes a cubin, though NVIDIA does not say so. The driver's PTX compiler
 * makes one through its documented interface, nvPTXCompiler, which needs no CUDA context and no toolkit. */
#ifndef CLUTCH_PROGRAM_NATIVE_H
#define CLUTCH_PROGRAM_NATIVE_H

#include "base/fields.h"
#include "device/device.h"

/* False with the quirk off, and for options that the driver passes on to its PTX compiler. */
bool clutch__may_be_native(const clutch_device *device, const char *options);

/* Appends the cubin. CLUTCH_UNSUPPORTED if there is no such compiler here, and CLUTCH_BUILD_FAILED if it does
 * not take the binary. It takes no lock, and any number of threads may be in it. */
clutch_status clutch__native_compile(const clutch_device *device, clutch__bytes ptx, clutch__text *native);

#endif
