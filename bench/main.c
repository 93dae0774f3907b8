/* clutch-bench: opens the device and runs the chosen suites. */
#include "bench.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite {
    const char *name;
    bool (*run)(bench_session *session);
    const char *summary;
} suite;

static const suite suites[] = {
    {"launch", bench_launch,
     "launches and replays, against bare OpenCL, Boost.Compute, opencl.hpp and PyOpenCL"},
    {"memory", bench_memory, "the pool, the planner and transfers, against bare OpenCL and PyOpenCL"},
    {"scale", bench_scale, "how the time to make and release objects grows with their number"},
#ifdef BENCH_HAS_RESNET
    {"resnet", bench_resnet, "ResNet-18, against PyTorch"},
#endif
    {"size", bench_size, "what the first program adds to a static link"},
    {"again", bench_again, "asking again for a program and for a tuning result"},
    {"tune", bench_tune, "the tuner, against an exhaustive search"},
    /* Last, as they set the caches' variables for the processes that they start. */
    {"start", bench_start, "warm and cold starts, against bare OpenCL, Boost.Compute and PyOpenCL"},
    {"dropin", bench_dropin, "a CLBlast program and launches under clutch exec, against bare"},
};
enum { SUITE_COUNT = sizeof suites / sizeof *suites };

static void print_usage(FILE *stream)
{
    fputs("usage: clutch-bench [--json] [--device SELECTOR] [SUITE...]\n\nSuites (default: all):\n", stream);
    for (size_t i = 0; i < SUITE_COUNT; i++)
        fprintf(stream, "  %-8s %s\n", suites[i].name, suites[i].summary);
    fputs("\nOptions of memory:\n"
          "  --part NAME   only pool, churn, plan or transfers\n"
          "\nOptions of scale:\n"
          "  --part NAME   only views, svm, queues or names\n"
          "  --objects N   the smaller number of views or names; default: 3000\n"
          "  --rounds N    default: 5\n"
          "\nOptions of resnet:\n"
          "  --budget N    seconds of tuning; default: 60\n"
          "\nOptions of tune:\n"
          "  --part NAME   only convolution or matrix\n"
          "  --programs N  at most so many; default: all 128, or 48 on a CPU\n"
          "\nOptions of start:\n"
          "  --part NAME   only warm, uncached, cold, many, first or hit\n"
          "  --programs N  default: 32, or 4 on a CPU; the part many has four times as many\n"
          "  --rounds N    default: 5; cold and many have half as many\n"
          "  --entries N   in the full cache; default: 100000\n"
          "\nOptions of dropin:\n"
          "  --part NAME   only launch, cached, uncached (the driver's own cache is off), recipe, later or "
          "unmodified\n"
          "  --rounds N    default: 5\n"
          "  --budget N    seconds for the rounds of a part; default: no limit\n",
          stream);
}

static bool choose_suites(char *const *names, int count, bool chosen[SUITE_COUNT])
{
    for (size_t i = 0; i < SUITE_COUNT; i++)
        chosen[i] = count == 0;
    for (int name = 0; name < count; name++) {
        size_t i = 0;
        while (i < SUITE_COUNT && strcmp(suites[i].name, names[name]) != 0)
            i++;
        if (i == SUITE_COUNT)
            return bench_fail("there is no suite \"%s\"", names[name]);
        chosen[i] = true;
    }
    return true;
}

static void load_bare_opencl(bench_session *session)
{
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {
#define CLUTCH_ENTRY(version, group, failure, result, name, parameters, arguments) \
    {#name, offsetof(clutch__api, name)},
#include "driver/entry_points.inc"
    };
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = clutch_device_function(session->device, entries[i].name);
        memcpy((char *)&session->cl + entries[i].offset, &address, sizeof address);
    }
}

static bool open_device(bench_session *session)
{
    /* Khronos's loader cuts this list short as it reads it, and the suites' processes need all of it. */
    const char *variable = getenv("OCL_ICD_FILENAMES");
    char *drivers = variable ? strdup(variable) : NULL;
    bool loaded = bench_check(clutch_driver_create(NULL, &session->driver));
    if (drivers)
        setenv("OCL_ICD_FILENAMES", drivers, 1);
    free(drivers);
    if (!loaded)
        return false;
    clutch_context_desc desc = {.driver = session->driver, .device = session->selector};
    if (!bench_check(clutch_context_create(&desc, &session->context)))
        return false;
    session->device = clutch_context_device(session->context);
    load_bare_opencl(session);

    const clutch_device_info *info = clutch_device_get_info(session->device);
    bench_report_text(session, "device", info->name);
    bench_report_text(session, "driver_version", info->driver_version);
    return true;
}

static bool print_json(const cJSON *results)
{
    char *text = cJSON_PrintUnformatted(results);
    if (!text)
        return bench_fail("out of memory");
    puts(text);
    cJSON_free(text);
    return true;
}

static bool run_suites(bench_session session, bool json, const bool chosen[SUITE_COUNT])
{
    session.results = json ? cJSON_CreateObject() : NULL;
    if (json && !session.results)
        return bench_fail("out of memory");
    bool opened = open_device(&session);
    bool passed = opened;
    if (opened && session.options.trial)
        passed = bench_start_trial(&session);
    for (size_t i = 0; opened && !session.options.trial && i < SUITE_COUNT; i++)
        if (chosen[i] && !suites[i].run(&session))
            passed = bench_fail("suite %s failed", suites[i].name);
    if (opened && json && !print_json(session.results))
        passed = false;
    cJSON_Delete(session.results);
    clutch_context_release(session.context);
    clutch_driver_release(session.driver);
    return passed;
}

static bool parse_count(const char *text, size_t limit, size_t *count)
{
    char *end = NULL;
    *count = strtoul(text, &end, 10);
    return (!*end && *count >= 1 && *count <= limit) ||
           bench_fail("\"%s\" is not a whole number from 1 to %zu", text, limit);
}

static bool set_option(int option, bench_session *session)
{
    enum { MOST_PROGRAMS = 4096, MOST_ENTRIES = 1000000, MOST_SECONDS = 86400 };
    bench_options *options = &session->options;
    switch (option) {
    case 'd':
        session->selector = optarg;
        return true;
    case 'p':
        options->part = optarg;
        return true;
    case 't':
        options->trial = optarg;
        return true;
    case 'f':
        options->folder = optarg;
        return true;
    case 'n':
        return parse_count(optarg, MOST_PROGRAMS, &options->programs);
    case 'r':
        return parse_count(optarg, BENCH_MOST_ROUNDS, &options->rounds);
    case 'b':
        return parse_count(optarg, MOST_SECONDS, &options->budget);
    case 'e':
        return parse_count(optarg, MOST_ENTRIES, &options->entries);
    case 'o':
        return parse_count(optarg, MOST_ENTRIES, &options->objects);
    default:
        return false;
    }
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'},          {"device", required_argument, NULL, 'd'},
        {"part", required_argument, NULL, 'p'},    {"programs", required_argument, NULL, 'n'},
        {"rounds", required_argument, NULL, 'r'},  {"entries", required_argument, NULL, 'e'},
        {"objects", required_argument, NULL, 'o'}, {"trial", required_argument, NULL, 't'},
        {"folder", required_argument, NULL, 'f'},  {"budget", required_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},          {0}};
    bench_session session = {.options = {.rounds = 5, .entries = 100000, .objects = 3000}};
    bool json = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'j') {
            json = true;
        } else if (!set_option(option, &session)) {
            print_usage(option == 'h' ? stdout : stderr);
            return option == 'h' ? 0 : 2;
        }
    }
    bool chosen[SUITE_COUNT];
    if (!choose_suites(argv + optind, argc - optind, chosen)) {
        print_usage(stderr);
        return 2;
    }
    return run_suites(session, json, chosen) ? 0 : 1;
}
