/* One layer on the device: a kernel compiled for its shape, and its weights. */
#ifndef RESNET_LAYER_H
#define RESNET_LAYER_H

#include "parameters.h"
#include "tile.h"

/* Set the first two fields and zero the rest. The context needs the sources of resnet_sources(). */
typedef struct layer {
    const char *name; /* The caller's; it must outlive the layer. */
    layer_shape shape;
    tile cut;
    tile_limits limits; /* What the tile was chosen within. */
    bool tuned;         /* The tile is the tuner's, not the rule's. */
    bool search_finished;
    clutch_kernel *kernel;
    clutch_launch launch;
    clutch_kernel *pack;
    clutch_buffer *weights;
    clutch_buffer *bias;
} layer;

typedef struct layer_tensors {
    clutch_buffer *input;
    clutch_buffer *residual; /* Read only if the shape has one. */
    clutch_buffer *output;
} layer_tensors;

tile_limits layer_device_limits(const clutch_context *context);

/* Builds the programs of many layers at once, with worker processes, for layer_build to find. */
bool layer_build_ahead(clutch_context *context, layer *layers, size_t count, tile_limits limits,
                       failure *why);

/* Chooses a tile within the limits, the tuned one if any is stored, and compiles the layer with it. */
bool layer_build(clutch_context *context, layer *self, tile_limits limits, failure *why);

/* Compiles the layer with the tile that it has. */
bool layer_compile(clutch_context *context, layer *self, failure *why);

/* Gives a compiled convolution its weights, in the order that its tile reads them. */
bool layer_load(clutch_context *context, layer *self, const parameters *values, failure *why);

clutch_status layer_run(clutch_queue *queue, const layer *self, layer_tensors tensors);

clutch_status layer_record(clutch_recording *recording, const layer *self, layer_tensors tensors);

/* Searches a loaded convolution's tiles for about `budget` seconds, and stores the best for layer_build. */
clutch_status layer_tune(clutch_queue *queue, const layer *self, layer_tensors tensors, double budget);

void layer_release(layer *self);

/* Bytes in one value of a tensor, in this context's precision unless it is always float. */
size_t layer_value_size(const clutch_context *context, bool always_float);

#endif
