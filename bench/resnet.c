/* ResNet-18 in float at batch 1, tuned and replayed, from a host tensor to host logits, beside PyTorch on the
 * same GPU; and what a second start compiles. */
#include "bench.h"

#include "resnet/model.h"
#include "resnet/network.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As many runs as the peer makes, unless a slow device spends the time first. */
enum { WARM_UP_RUNS = 100, TIMED_RUNS = 500, FEWEST_RUNS = 3, SECONDS_ALLOWED = 3, DEFAULT_BUDGET = 60 };

static const struct {
    const char *field; /* In the peer's answer. */
    const char *time;
    const char *ratio;
} peers[] = {
    {"strict_ms", "resnet_torch_strict_ms", "resnet_vs_torch_strict"},
    {"tf32_ms", "resnet_torch_tf32_ms", "resnet_vs_torch_tf32"},
};

static bool median_milliseconds(network *resnet, const float *input, size_t runs, double *median,
                                failure *why)
{
    double times[TIMED_RUNS];
    float logits[RESNET_CLASSES];
    const double deadline = bench_now() + SECONDS_ALLOWED;
    size_t count = 0;
    while (count < runs && (count < FEWEST_RUNS || bench_now() < deadline)) {
        const double start = bench_now();
        if (!network_infer(resnet, input, logits, why))
            return false;
        times[count++] = (bench_now() - start) * 1e3;
    }
    *median = bench_median(times, count);
    return true;
}

static bool time_inference(network *resnet, const float *input, double *milliseconds, failure *why)
{
    return median_milliseconds(resnet, input, WARM_UP_RUNS, milliseconds, why) &&
           median_milliseconds(resnet, input, TIMED_RUNS, milliseconds, why);
}

/* The first figure is the untuned one only if the cache holds no results, so the count stands beside it. */
static bool tune_and_time(bench_session *session, network *resnet, float *input, double *milliseconds,
                          failure *why)
{
    for (int i = 0; i < RESNET_INPUT_COUNT; i++)
        input[i] = (float)(i % 251) / 251;
    if (!time_inference(resnet, input, milliseconds, why))
        return false;
    bench_report(session, "resnet_before_tuning_ms", *milliseconds);
    bench_report(session, "resnet_layers_tuned_before", (double)network_tuned_layers(resnet));

    const double start = bench_now();
    if (!network_tune(resnet, input,
                      session->options.budget ? (double)session->options.budget : DEFAULT_BUDGET, why))
        return false;
    bench_report(session, "resnet_tuning_s", bench_now() - start);
    bench_report(session, "resnet_layers_tuned", (double)network_tuned_layers(resnet));
    return time_inference(resnet, input, milliseconds, why);
}

static bool report_second_start(bench_session *session, const network *resnet, failure *why)
{
    clutch_cache_stats cache;
    if (!succeeded(clutch_context_cache_stats(network_context(resnet), &cache), why))
        return false;
    bench_report(session, "resnet_programs", (double)(cache.hits + cache.misses + cache.bypassed));
    bench_report(session, "resnet_second_start_compiled", (double)(cache.misses + cache.bypassed));
    bench_report(session, "resnet_second_start_build_ms", network_start_times(resnet).build);
    return true;
}

/* PyTorch's figures, if it can run on the device that ours ran on. */
static cJSON *run_torch(const bench_session *session, const char *weights, char reason[BENCH_TEXT_SIZE])
{
    const char *ours = clutch_device_get_info(session->device)->name;
    if (strcmp(clutch_device_get_identity(session->device)->family, "nvidia") != 0) {
        (void)snprintf(reason, BENCH_TEXT_SIZE, "%s is not a CUDA device", ours);
        return NULL;
    }
    cJSON *answer = bench_run_peer("torch_resnet.py", (const char *[]){weights, NULL}, reason);
    const char *theirs = cJSON_GetStringValue(cJSON_GetObjectItem(answer, "device"));
    if (!answer || (theirs && strcmp(theirs, ours) == 0))
        return answer;
    (void)snprintf(reason, BENCH_TEXT_SIZE, "PyTorch ran on %s, not on %s", theirs ? theirs : "no device",
                   ours);
    cJSON_Delete(answer);
    return NULL;
}

static void report_peers(bench_session *session, const char *weights, double ours)
{
    char reason[BENCH_TEXT_SIZE] = "";
    cJSON *answer = run_torch(session, weights, reason);
    for (size_t i = 0; i < sizeof peers / sizeof *peers; i++) {
        if (answer) {
            const double theirs = cJSON_GetNumberValue(cJSON_GetObjectItem(answer, peers[i].field));
            bench_report(session, peers[i].time, theirs);
            bench_report(session, peers[i].ratio, ours / theirs);
        } else {
            bench_absent(session, peers[i].time, reason);
            bench_absent(session, peers[i].ratio, reason);
        }
    }
    cJSON_Delete(answer);
}

bool bench_resnet(bench_session *session)
{
    model_files files;
    failure why;
    if (!model_find(NULL, &files, &why)) {
        bench_absent(session, "resnet_ms", why.text);
        return true;
    }

    /* The second context shares nothing with the first but the cache on disk. */
    const clutch_context_desc desc = {.driver = session->driver, .device = session->selector};
    network *resnet = NULL;
    double milliseconds = 0;
    bool ok = network_open(files.weights, &desc, &resnet, &why);
    network_close(resnet);
    resnet = NULL;
    /* The input is in pinned memory, as the peer's is. */
    clutch_pinned *input = NULL;
    ok = ok && network_open(files.weights, &desc, &resnet, &why) &&
         report_second_start(session, resnet, &why) &&
         succeeded(clutch_pinned_create(network_context(resnet), RESNET_INPUT_COUNT * sizeof(float), &input),
                   &why) &&
         tune_and_time(session, resnet, clutch_pinned_address(input), &milliseconds, &why);
    clutch_pinned_release(input);
    network_close(resnet);
    if (!ok)
        return bench_fail("%s", why.text);

    bench_report(session, "resnet_ms", milliseconds);
    report_peers(session, files.weights, milliseconds);
    return true;
}
