/* The suite "size": the shared library, of which the build leaves a stripped copy beside this program. */
#include "bench.h"

#include "base/os.h"

bool bench_size(bench_session *session)
{
    char path[BENCH_TEXT_SIZE];
    clutch__file_facts facts;
    if (bench_path_beside("clutch-bench-stripped.so", path) && !clutch__os_path_facts(path, &facts))
        bench_report(session, "library_stripped_kib", (double)facts.size / 1024);
    else
        bench_absent(session, "library_stripped_kib", "the build found no strip");
    return true;
}
