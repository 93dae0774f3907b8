/* Programs, each built once a context and kept in the cache. */
#ifndef CLUTCH_PROGRAM_H
#define CLUTCH_PROGRAM_H

#include <clutch/context.h>

CLUTCH_BEGIN_DECLARATIONS

/* Registers a copy of text under a name, such as "conv.cl" or "common/types.h", for programs and #include
 * lines to use, in place of any other of that name. A `size` of 0 means that the text ends at a NUL. */
CLUTCH_API clutch_status clutch_context_add_source(clutch_context *context, const char *name,
                                                   const char *text, size_t size);

typedef enum clutch_build_flag {
    CLUTCH_BUILD_DEVICE_MACROS = 1 << 0, /* Macros that describe the device; see docs/programs.md. */
    CLUTCH_BUILD_DEBUG = 1 << 1,         /* Defines CLUTCH_DEBUG as 1. */
    CLUTCH_BUILD_FAST_MATH = 1 << 2,     /* -cl-fast-relaxed-math, which changes results. */
    /* Lets the global size be no multiple of the group's. CLUTCH_UNSUPPORTED if the device cannot. */
    CLUTCH_BUILD_NON_UNIFORM = 1 << 3,
} clutch_build_flag;

/* The value of one specialisation constant of a SPIR-V module. It never grows. */
typedef struct clutch_spirv_constant {
    uint32_t id;
    uint32_t size;  /* Bytes: 1, 2, 4 or 8. */
    uint64_t value; /* Its bits, as an unsigned number. */
} clutch_spirv_constant;

/* Set exactly one of the first five fields. */
typedef struct clutch_program_desc {
    const char *source;      /* OpenCL C text. */
    const char *file;        /* The path of a file of it. */
    const char *source_name; /* A name given to clutch_context_add_source. */
    const void *binary;      /* From clutch_program_binary, on the same device and driver. */
    const void *spirv;
    size_t size;         /* Bytes of `binary` or `spirv`; of `source` too, unless 0, when it ends at a NUL. */
    const char *options; /* As for clutch_options_add. */
    uint32_t flags;      /* clutch_build_flag bits. */
    clutch_precision precision;
    const clutch_spirv_constant *constants; /* For `spirv`. */
    size_t constant_count;
    const char *label; /* Shown in errors, lists and traces. Default: the file's or the source's name. */
} clutch_program_desc;

/* Gives the program that the context already has for the same input, else loads it from the cache, else
 * compiles it. Threads that ask for one program share one build, and wait for no other. */
CLUTCH_API clutch_status clutch_program_create_sized(clutch_context *context, const clutch_program_desc *desc,
                                                     size_t desc_size, clutch_program **program);
static inline clutch_status clutch_program_create(clutch_context *context, const clutch_program_desc *desc,
                                                  clutch_program **program)
{
    return clutch_program_create_sized(context, desc, sizeof *desc, program);
}

CLUTCH_API void clutch_program_retain(clutch_program *program);
CLUTCH_API void clutch_program_release(clutch_program *program);

typedef enum clutch_program_origin {
    CLUTCH_PROGRAM_COMPILED,
    CLUTCH_PROGRAM_CACHED,
    CLUTCH_PROGRAM_BINARY,  /* From the caller's binary. */
    CLUTCH_PROGRAM_WRAPPED, /* From the caller's cl_program. */
} clutch_program_origin;

typedef struct clutch_program_info {
    const char *label;
    const char *build_log; /* Never NULL; kept in the cache too. */
    clutch_program_origin origin;
    bool half;        /* FLT is half. */
    bool non_uniform; /* Its kernels take global sizes that are no multiple of the group's. */
    /* Why the cache does not keep this program, with the line or the option that is the cause. It is empty if
     * the cache keeps the program, or is off. */
    const char *bypass_reason;
} clutch_program_info;

CLUTCH_API const clutch_program_info *clutch_program_get_info(const clutch_program *program);

/* Lends the driver's binary, which is slow to fetch on some drivers. Give it back unchanged: some
 * drivers abort on a damaged one, and only the cache checks. */
CLUTCH_API clutch_status clutch_program_binary(clutch_program *program, const void **binary, size_t *size);

/* Lists the context's built programs. `count` receives their number; the first `capacity` of them go to
 * `programs`, each with a reference that the caller releases. */
CLUTCH_API clutch_status clutch_context_list_programs(clutch_context *context, clutch_program **programs,
                                                      size_t capacity, size_t *count);

/* Keeps a program in the context under a name of the caller's, in place of any other of that name. */
CLUTCH_API clutch_status clutch_context_add_program(clutch_context *context, const char *name,
                                                    clutch_program *program);

/* Takes a reference to the program of that name, or fails with CLUTCH_NOT_FOUND. */
CLUTCH_API clutch_status clutch_context_find_program(clutch_context *context, const char *name,
                                                     clutch_program **program);

/* Makes the context forget a program and its names; with NULL, all of them. Those in use keep working. */
CLUTCH_API clutch_status clutch_context_drop_program(clutch_context *context, clutch_program *program);

CLUTCH_END_DECLARATIONS

#endif
