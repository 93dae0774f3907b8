/* The suite "size": what the README's first program adds to a static link. */
#include "bench.h"

#include "base/os.h"

static bool measure(const char *name, double *kib)
{
    char path[BENCH_TEXT_SIZE];
    clutch__file_facts facts = {0};
    bool found = bench_path_beside(name, path) && !clutch__os_path_facts(path, &facts);
    *kib = (double)facts.size / 1024;
    return found;
}

bool bench_size(bench_session *session)
{
    double first = 0;
    double empty = 0;
    if (measure("clutch-bench-first", &first) && measure("clutch-bench-empty", &empty))
        bench_report(session, "first_program_adds_kib", first - empty);
    else
        bench_absent(session, "first_program_adds_kib", "the two programs are not beside this one");
    return true;
}
