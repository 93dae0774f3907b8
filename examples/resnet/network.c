/* Puts the graph on a device, and runs it. */
#include "network.h"

#include "common/stopwatch.h"
#include "layer.h"
#include "resnet_sources.h"

#include <stdlib.h>

struct network {
    graph plan;
    clutch_context *context;
    layer layers[GRAPH_NODES];
    activations placed;
    network_times times;
};

static bool read_parameters(const graph *plan, const char *path, parameters values[GRAPH_NODES], failure *why)
{
    safetensors file;
    bool ok = safetensors_open(path, &file, why);
    for (size_t i = 0; ok && i < GRAPH_NODES; i++)
        if (plan->nodes[i].shape.kind == LAYER_CONVOLUTION)
            ok = parameters_read(&file, &plan->nodes[i], &values[i], why);
    safetensors_close(&file);
    return ok;
}

static bool build_layers(network *self, failure *why)
{
    const tile_limits limits = layer_device_limits(self->context);
    for (size_t i = 0; i < GRAPH_NODES; i++)
        self->layers[i] = (layer){.name = self->plan.nodes[i].name, .shape = self->plan.nodes[i].shape};
    bool ok = succeeded(resnet_sources(self->context), why) &&
              layer_build_ahead(self->context, self->layers, GRAPH_NODES, limits, why);
    for (size_t i = 0; ok && i < GRAPH_NODES; i++)
        ok = layer_build(self->context, &self->layers[i], limits, why);
    return ok;
}

static bool load_layers(network *self, const parameters values[GRAPH_NODES], failure *why)
{
    for (size_t i = 0; i < GRAPH_NODES; i++)
        if (values[i].weights && !layer_load(self->context, &self->layers[i], &values[i], why))
            return false;
    return succeeded(clutch_queue_finish(clutch_context_queue(self->context)), why);
}

bool network_open(const char *weights_path, const clutch_context_desc *desc, network **result, failure *why)
{
    network *self = *result = calloc(1, sizeof *self);
    if (!self)
        return FAIL(why, "out of memory");
    graph_describe(&self->plan);

    /* The weights come first, so that a damaged file is reported before anything is compiled. */
    parameters values[GRAPH_NODES] = {0};
    stopwatch watch = stopwatch_start();
    bool ok = read_parameters(&self->plan, weights_path, values, why);
    self->times.load = stopwatch_lap(&watch);
    ok = ok && succeeded(clutch_context_create(desc, &self->context), why);
    self->times.open = stopwatch_lap(&watch);
    ok = ok && build_layers(self, why);
    self->times.build = stopwatch_lap(&watch);
    ok = ok && activations_place(self->context, &self->plan, &self->placed, why) &&
         load_layers(self, values, why);
    for (size_t i = 0; i < GRAPH_NODES; i++)
        parameters_free(&values[i]);
    self->times.load += stopwatch_lap(&watch);

    if (!ok) {
        network_close(self);
        *result = NULL;
    }
    return ok;
}

void network_close(network *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < GRAPH_NODES; i++)
        layer_release(&self->layers[i]);
    activations_release(&self->placed);
    clutch_context_release(self->context);
    free(self);
}

bool network_infer(network *self, const float input[RESNET_INPUT_COUNT], float logits[RESNET_CLASSES],
                   failure *why)
{
    clutch_queue *queue = clutch_context_queue(self->context);
    clutch_buffer *const *tensors = self->placed.tensors;
    clutch_status failed =
        clutch_buffer_write(queue, tensors[GRAPH_INPUT], input, RESNET_INPUT_COUNT * sizeof *input,
                            &(clutch_transfer){.blocking = CLUTCH_BLOCK_NEVER});
    for (size_t i = 0; !failed && i < GRAPH_NODES; i++) {
        const graph_node *node = &self->plan.nodes[i];
        failed = layer_run(queue, &self->layers[i], tensors[node->input], tensors[node->residual],
                           tensors[node->output]);
    }
    if (!failed)
        failed =
            clutch_buffer_read(queue, tensors[GRAPH_LOGITS], logits, RESNET_CLASSES * sizeof *logits, NULL);
    if (succeeded(failed, why))
        return true;
    (void)clutch_queue_finish(queue); /* The write may still be reading the caller's memory. */
    return false;
}

clutch_context *network_context(const network *self)
{
    return self->context;
}

const activations *network_activations(const network *self)
{
    return &self->placed;
}

network_times network_start_times(const network *self)
{
    return self->times;
}
