/* clutch-bench: opens the device and runs the chosen suites. */
#include "bench.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

typedef struct suite {
    const char *name;
    bool (*run)(bench_session *session);
    const char *summary;
} suite;

static const suite suites[] = {
    {"launch", bench_launch, "the cost of a launch, against bare OpenCL"},
#ifdef BENCH_HAS_RESNET
    {"resnet", bench_resnet, "ResNet-18, against PyTorch"},
#endif
};
enum { SUITE_COUNT = sizeof suites / sizeof *suites };

static void print_usage(FILE *stream)
{
    fputs("usage: clutch-bench [--json] [--device SELECTOR] [SUITE...]\n\nSuites (default: all):\n", stream);
    for (size_t i = 0; i < SUITE_COUNT; i++)
        fprintf(stream, "  %-8s %s\n", suites[i].name, suites[i].summary);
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
    if (!bench_check(clutch_driver_create(NULL, &session->driver)))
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

static bool run_suites(const char *selector, bool json, const bool chosen[SUITE_COUNT])
{
    bench_session session = {.selector = selector, .results = json ? cJSON_CreateObject() : NULL};
    if (json && !session.results)
        return bench_fail("out of memory");
    bool opened = open_device(&session);
    bool passed = opened;
    for (size_t i = 0; opened && i < SUITE_COUNT; i++)
        if (chosen[i] && !suites[i].run(&session))
            passed = bench_fail("suite %s failed", suites[i].name);
    if (opened && json && !print_json(session.results))
        passed = false;
    cJSON_Delete(session.results);
    clutch_context_release(session.context);
    clutch_driver_release(session.driver);
    return passed;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *selector = NULL;
    bool json = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'j') {
            json = true;
        } else if (option == 'd') {
            selector = optarg;
        } else {
            print_usage(option == 'h' ? stdout : stderr);
            return option == 'h' ? 0 : 2;
        }
    }
    bool chosen[SUITE_COUNT];
    if (!choose_suites(argv + optind, argc - optind, chosen)) {
        print_usage(stderr);
        return 2;
    }
    return run_suites(selector, json, chosen) ? 0 : 1;
}
