/* The headers and the names that the manual's fragments take for granted. A fragment may hide any of them
 * with a variable of its own. */
#ifndef DOCS_ASSUMED_H
#define DOCS_ASSUMED_H

#include <clutch/clutch.h>
#ifdef __cplusplus
#include "engine/port.hpp"

#include <dlfcn.h>
#endif

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

extern clutch_context *context, *gpu;
extern clutch_cache *cache;
extern clutch_queue *queue, *downloads;
extern clutch_kernel *kernel, *blur, *scale;
extern clutch_buffer *input, *next_input, *hidden, *output;
extern clutch_buffer *in, *out;
extern clutch_launch launch;
extern const clutch_arg *args;

extern size_t arg_count, asset_size, bytes, count, size, x, y;
extern uint16_t width, height;
extern bool has_bias;
extern const char *code_cache_dir, *conv_text, *source, *types_text;
extern void *asset, *mapping;
extern float *frame, *pixels;
extern int argc, fd;
extern char **argv;

clutch_status engine_sources(clutch_context *context);
int fail(const char *message);
void decode_into(void *memory);

/* EGL's and GL's. */
extern void *display, *gl;
extern unsigned camera, screen;
void (*eglGetProcAddress(const char *name))(void);

/* The build gives this to each test that links the fake driver. */
#define FAKE_LIBRARY "libfake.so"

/* Android's, from <android/log.h>. */
enum { ANDROID_LOG_INFO, ANDROID_LOG_WARN };
int __android_log_write(int priority, const char *tag, const char *text);

#endif
