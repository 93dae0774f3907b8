/* The tensors between the layers, in memory that they share. */
#ifndef RESNET_ACTIVATIONS_H
#define RESNET_ACTIVATIONS_H

#include "common/failure.h"
#include "graph.h"

/* A tensor keeps its values from its first use to its last, if the layers run in order. */
typedef struct activations {
    clutch_buffer *tensors[GRAPH_TENSORS];
    bool whole;           /* The driver refused a view, so tensors take turns in whole buffers. */
    size_t planned_size;  /* Bytes, in all. */
    size_t separate_size; /* What a buffer for each would take. */
} activations;

bool activations_place(clutch_context *context, const graph *layers, activations *result, failure *why);

void activations_release(activations *self);

#endif
