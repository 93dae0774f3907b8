/* Plans the float activations of four networks at batch 1, and compares each plan with the largest total that
 * is live at once. A step is one layer, with its batch norm and ReLU; no layer works in place. */
#include "plan.h"

#include <stdio.h>
#include <stdlib.h>

enum { MANY = 10000, ROOM = MANY + 1000, ALIGNMENT = 128, ROUNDS = 9 };

/* Step i writes tensor i. */
typedef struct graph {
    clutch_plan_tensor tensors[ROOM];
    size_t arena_sizes[ROOM];
    uint32_t count;
} graph;

/* Adds a step that reads two tensors, and returns the one that it writes. */
static uint32_t join(graph *net, uint32_t a, uint32_t b, size_t values)
{
    const uint32_t step = net->count++;
    net->tensors[step] =
        (clutch_plan_tensor){.size = values * sizeof(float), .first_use = step, .last_use = step};
    net->tensors[a].last_use = net->tensors[b].last_use = step;
    return step;
}

static uint32_t layer(graph *net, uint32_t from, size_t values)
{
    return join(net, from, from, values);
}

static uint32_t input(graph *net, size_t values)
{
    return layer(net, net->count, values);
}

/* He, Zhang, Ren and Sun, 2015. */
static void resnet18(graph *net, size_t side)
{
    uint32_t x = input(net, side * side * 3);
    side /= 2;
    x = layer(net, x, side * side * 64);
    side /= 2;
    x = layer(net, x, side * side * 64);
    for (size_t block = 0; block < 8; block++) {
        const bool shrinks = block > 0 && block % 2 == 0;
        side /= shrinks ? 2 : 1;
        const size_t values = side * side * ((size_t)64 << block / 2);
        const uint32_t branch = layer(net, layer(net, x, values), values);
        x = join(net, branch, shrinks ? layer(net, x, values) : x, values);
    }
    layer(net, layer(net, x, 512), 1000);
}

/* Sandler, Howard, Zhu, Zhmoginov and Chen, 2018. */
static void mobilenet_v2(graph *net, size_t side)
{
    static const struct {
        size_t expansion, channels, blocks, stride;
    } stages[] = {{1, 16, 1, 1}, {6, 24, 2, 2},  {6, 32, 3, 2}, {6, 64, 4, 2},
                  {6, 96, 3, 1}, {6, 160, 3, 2}, {6, 320, 1, 1}};
    size_t channels = 32;
    uint32_t x = input(net, side * side * 3);
    side /= 2;
    x = layer(net, x, side * side * channels);
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++)
        for (size_t block = 0; block < stages[i].blocks; block++) {
            const size_t wide = channels * stages[i].expansion;
            uint32_t y = wide > channels ? layer(net, x, side * side * wide) : x;
            side /= block ? 1 : stages[i].stride;
            channels = stages[i].channels;
            y = layer(net, layer(net, y, side * side * wide), side * side * channels);
            x = block ? join(net, x, y, side * side * channels) : y;
        }
    layer(net, layer(net, layer(net, x, side * side * 1280), 1280), 1000);
}

static uint32_t two_unpadded_convolutions(graph *net, uint32_t x, size_t *side, size_t channels)
{
    for (int i = 0; i < 2; i++) {
        *side -= 2;
        x = layer(net, x, *side * *side * channels);
    }
    return x;
}

/* Ronneberger, Fischer and Brox, 2015. A skip connection is cropped as it is concatenated. */
static void unet(graph *net, size_t side)
{
    enum { LEVELS = 4 };
    uint32_t skips[LEVELS];
    size_t channels = 64;
    uint32_t x = input(net, side * side);
    for (size_t level = 0; level < LEVELS; level++, channels *= 2) {
        skips[level] = two_unpadded_convolutions(net, x, &side, channels);
        side /= 2;
        x = layer(net, skips[level], side * side * channels);
    }
    x = two_unpadded_convolutions(net, x, &side, channels);
    for (size_t level = LEVELS; level-- > 0;) {
        side *= 2;
        channels /= 2;
        x = join(net, layer(net, x, side * side * channels), skips[level], side * side * channels * 2);
        x = two_unpadded_convolutions(net, x, &side, channels);
    }
    layer(net, x, side * side * 2);
}

/* The encoder of BERT-base: Devlin, Chang, Lee and Toutanova, 2018. */
static void transformer(graph *net, size_t tokens)
{
    const size_t hidden = tokens * 768;
    const size_t scores = tokens * tokens * 12;
    const uint32_t mask = input(net, tokens);
    uint32_t x = input(net, hidden);
    for (int block = 0; block < 12; block++) {
        const uint32_t queries = layer(net, x, hidden);
        const uint32_t keys = layer(net, x, hidden);
        const uint32_t values = layer(net, x, hidden);
        const uint32_t softmax = join(net, join(net, queries, keys, scores), mask, scores);
        const uint32_t attended = layer(net, join(net, softmax, values, hidden), hidden);
        x = layer(net, join(net, x, attended, hidden), hidden);
        const uint32_t gelu = layer(net, layer(net, x, 4 * hidden), 4 * hidden);
        x = layer(net, join(net, x, layer(net, gelu, hidden), hidden), hidden);
    }
}

static const struct {
    const char *name;
    void (*describe)(graph *net, size_t size);
    size_t size;   /* The input's side, or its tokens. */
    size_t stride; /* Between the sizes that the network takes. */
} models[] = {
    {"resnet18", resnet18, 224, 32},
    {"mobilenet_v2", mobilenet_v2, 224, 32},
    {"unet", unet, 572, 16},
    {"transformer", transformer, 384, 32},
};
enum { MODELS = sizeof models / sizeof *models };

static bool plan_against_bound(graph *net, bool whole, double *ratio)
{
    size_t bound = 0;
    size_t arenas = 0;
    const clutch_plan_desc desc = {.alignment = ALIGNMENT, .whole = whole, .lower_bound = &bound};
    if (!bench_check(clutch_plan(net->tensors, net->count, &desc, net->arena_sizes, &arenas)))
        return false;
    *ratio = 0;
    for (size_t i = 0; i < arenas; i++)
        *ratio += (double)net->arena_sizes[i] / (double)bound;
    return true;
}

static bool report_models(bench_session *session, graph *net, bool whole, const char *figure)
{
    double worst = 0;
    for (size_t i = 0; i < MODELS; i++) {
        double ratio = 0;
        net->count = 0;
        models[i].describe(net, models[i].size);
        if (!plan_against_bound(net, whole, &ratio))
            return false;
        char name[64];
        snprintf(name, sizeof name, "%s_%s", figure, models[i].name);
        bench_report(session, name, ratio);
        worst = ratio > worst ? ratio : worst;
    }
    bench_report(session, figure, worst);
    return true;
}

/* A pipeline of the networks in turn, at several input sizes. Each one's result is kept to the end. */
static bool report_many(bench_session *session, graph *net)
{
    net->count = 0;
    for (size_t i = 0; net->count < MANY; i++) {
        models[i % MODELS].describe(net, models[i % MODELS].size - models[i % MODELS].stride * (i % 5));
        net->tensors[net->count - 1].last_use = ROOM;
    }
    net->count = MANY;
    double ratio = 0;
    double seconds[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        const double start = bench_now();
        if (!plan_against_bound(net, false, &ratio))
            return false;
        seconds[i] = bench_now() - start;
    }
    bench_report(session, "plan_10000_vs_bound", ratio);
    bench_report(session, "plan_10000_ms", 1e3 * bench_median(seconds, ROUNDS));
    return true;
}

void bench_plan(bench_session *session)
{
    graph *net = malloc(sizeof *net);
    const char *reason = net ? "a plan failed" : "out of memory";
    if (!net || !report_models(session, net, false, "plan_vs_bound"))
        bench_absent(session, "plan_vs_bound", reason);
    if (!net || !report_models(session, net, true, "plan_whole_vs_bound"))
        bench_absent(session, "plan_whole_vs_bound", reason);
    if (!net || !report_many(session, net))
        bench_absent(session, "plan_10000_ms", reason);
    free(net);
}
