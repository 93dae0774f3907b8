/* clutch build: compiles files into the cache, and shows the compiler's messages. */
#include "session.h"

static outcome build_file(const request *asked, clutch_context *context, const char *file)
{
    clutch_program *program = NULL;
    outcome result = session_build(asked, context, file, &program);
    if (!result) {
        bool cached = clutch_program_get_info(program)->origin == CLUTCH_PROGRAM_CACHED;
        printf("%s: %s\n", file, cached ? "cached" : "compiled");
        fflush(stdout);
    }
    clutch_program_release(program);
    return result;
}

/* A file that fails does not stop the rest. */
static outcome build_files(const request *asked, clutch_context *context)
{
    double start = now_ms();
    size_t built = 0;
    for (size_t i = 0; i < asked->operand_count; i++)
        built += build_file(asked, context, asked->operands[i]) == DONE;
    fprintf(stderr, "built %zu of %zu for %s in %.1f ms\n", built, asked->operand_count,
            clutch_device_get_info(clutch_context_device(context))->name, now_ms() - start);
    return built == asked->operand_count ? DONE : FAILED;
}

static outcome build(const request *asked)
{
    clutch_context *context = NULL;
    outcome result = session_open(asked, &context);
    if (!result)
        result = build_files(asked, context);
    return session_close(asked, context, result);
}

const command build_command = {
    .name = "build",
    .synopsis = "[-D N=V] [-I DIR] [-j N] FILE.cl...",
    .summary = "Compile programs into the cache.",
    .takes = TAKES_BUILD | TAKES_JOBS | TAKES_DEVICE | TAKES_STATS,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = build,
};
