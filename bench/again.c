/* The suite "again": what an engine pays at each resize, when it asks for things that the context has. */
#include "bench.h"

#include "base/text.h"

#include <stdio.h>

enum { CALLS = 2000, ROUNDS = 9 };

typedef struct question {
    clutch_context *context;
    clutch_program_desc program;
    clutch_tune_problem problem;
} question;

static clutch_status ask_program(const question *asked)
{
    clutch_program *program = NULL;
    clutch_status status = clutch_program_create(asked->context, &asked->program, &program);
    clutch_program_release(program);
    return status;
}

static clutch_status ask_tuning(const question *asked)
{
    return clutch_tune_lookup(asked->context, &asked->problem, &(clutch_tune_settings){0}, NULL);
}

static bool report(bench_session *session, const char *what, size_t kib,
                   clutch_status (*ask)(const question *), const question *asked)
{
    double times[ROUNDS];
    clutch_status status = ask(asked);
    for (size_t round = 0; round < ROUNDS; round++) {
        double start = bench_now();
        for (size_t i = 0; i < CALLS && !status; i++)
            status = ask(asked);
        times[round] = (bench_now() - start) / CALLS;
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%s_%zu_kib_us", what, kib);
    if (!status)
        bench_report(session, name, bench_median(times, ROUNDS) * 1e6);
    return bench_check(status);
}

static bool measure(bench_session *session, size_t kib)
{
    clutch__text source = {0};
    clutch__text_add(&source, "kernel void first(global float *x) { x[get_global_id(0)] *= SCALE; }\n");
    for (size_t i = 0; source.size < kib << 10 && !source.failed; i++)
        clutch__text_format(&source, "#define UNUSED_%zu(x) ((x) * %zu + SCALE)\n", i, i);
    question asked = {
        session->context,
        {.source_name = "engine.cl", .options = "-DSCALE=2 -DFLOAT=float -DFLOAT4=float4 -cl-mad-enable"},
        {.program = &asked.program, .kernel_name = "first", .global = clutch_1d(4096)}};
    bool worked =
        bench_check(clutch_context_add_source(asked.context, "engine.cl", clutch__text_string(&source), 0)) &&
        report(session, "program", kib, ask_program, &asked) &&
        report(session, "tuning", kib, ask_tuning, &asked);
    clutch__text_free(&source);
    return worked;
}

bool bench_again(bench_session *session)
{
    return measure(session, 50) && measure(session, 500);
}
