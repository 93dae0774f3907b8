/* The suite "memory": runs its parts. */
#include "plan.h"

#include <string.h>

static bool run_plan(bench_session *session)
{
    bench_plan(session);
    return true;
}

static const struct {
    const char *name;
    bool (*run)(bench_session *session);
} parts[] = {
    {"churn", bench_churn}, {"pool", bench_pool}, {"plan", run_plan}, {"transfers", bench_transfers}};

bool bench_memory(bench_session *session)
{
    const char *wanted = session->options.part;
    bool found = false;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (wanted && strcmp(wanted, parts[i].name) != 0)
            continue;
        found = true;
        if (!parts[i].run(session) || !bench_check(clutch_context_trim_memory(session->context, 0)))
            return false;
    }
    return found || bench_fail("the suite memory has no part \"%s\"", wanted);
}
