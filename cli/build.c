/* clutch build: compiles files into the cache, and shows the compiler's messages. */
#include "session.h"

#include <stdlib.h>
#include <unistd.h>

static bool show_progress(void *user, size_t done, size_t total)
{
    (void)user;
    /* The cursor goes back, so that a warning overwrites the count. */
    fprintf(stderr, "%zu of %zu\r", done, total);
    return true;
}

static outcome start_batch(const request *asked, clutch_context *context, bool progress, clutch_batch **batch)
{
    const char *options = NULL;
    if (check(clutch_options_text(asked->build_options, &options)))
        return FAILED;
    clutch_program_desc *programs = calloc(asked->operand_count, sizeof *programs);
    if (!programs)
        return out_of_memory();
    for (size_t i = 0; i < asked->operand_count; i++)
        programs[i] = (clutch_program_desc){.file = asked->operands[i], .options = options};
    clutch_batch_desc desc = {.processes = asked->jobs ? (uint32_t)asked->jobs - 1 : UINT32_MAX,
                              .progress = progress ? show_progress : NULL};
    outcome result = check(clutch_batch_create(context, programs, asked->operand_count, &desc, batch));
    free(programs);
    return result;
}

static outcome report_file(clutch_batch *batch, size_t index, const char *file)
{
    clutch_program *program = NULL;
    if (check(clutch_batch_program(batch, index, &program)))
        return FAILED;
    print_build_log(program);
    const clutch_program_info *info = clutch_program_get_info(program);
    if (*info->bypass_reason)
        fprintf(stderr, "clutch: warning: %s: %s\n", file, info->bypass_reason);
    bool cached = info->origin == CLUTCH_PROGRAM_CACHED;
    printf("%s: %s\n", file, cached ? "cached" : "compiled");
    fflush(stdout);
    clutch_program_release(program);
    return DONE;
}

/* A file that fails does not stop the rest. All are reported at the end, in the order given. */
static outcome build_files(const request *asked, clutch_context *context)
{
    double start = now_ms();
    bool progress = isatty(STDERR_FILENO);
    clutch_batch *batch = NULL;
    if (start_batch(asked, context, progress, &batch))
        return FAILED;
    clutch_batch_wait(batch);
    if (progress)
        fputs("\033[K", stderr);
    size_t built = 0;
    for (size_t i = 0; i < asked->operand_count; i++)
        built += report_file(batch, i, asked->operands[i]) == DONE;
    clutch_batch_release(batch);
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
