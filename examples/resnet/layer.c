/* Compiles, loads and launches one layer. Every size reaches its kernel as a -D constant, so loops unroll
 * and indices fold. Layers of the same shape ask for the same program, which Clutch builds once. */
#include "layer.h"

#include <stdlib.h>

enum { POOL_VECTOR = 4, PACK_GROUP_SIZE = 64 };

static const clutch_program_desc pack_program = {.source_name = "pack.cl"};

static const struct {
    const char *source;
    const char *kernel;
} kinds[] = {
    [LAYER_CONVOLUTION] = {"convolution.cl", "convolution"},
    [LAYER_MAX_POOL] = {"pool.cl", "max_pool"},
    [LAYER_AVERAGE_POOL] = {"pool.cl", "average_pool"},
};

tile_limits layer_device_limits(const clutch_context *context)
{
    const clutch_device_info *device = clutch_device_get_info(clutch_context_device(context));
    const size_t along_x = device->max_group_sizes[0];
    return (tile_limits){.gpu = device->kind == CLUTCH_DEVICE_DISCRETE_GPU ||
                                device->kind == CLUTCH_DEVICE_INTEGRATED_GPU,
                         .compute_units = device->compute_units,
                         .group_size = along_x < device->max_group_size ? along_x : device->max_group_size,
                         .local_memory = (size_t)device->local_memory};
}

size_t layer_value_size(const clutch_context *context, bool always_float)
{
    return clutch_type_size(!always_float && clutch_context_uses_half(context) ? CLUTCH_F16 : CLUTCH_F32);
}

static clutch_status define_macros(clutch_options *options, const layer *self, const char **text)
{
    const layer_shape *shape = &self->shape;
    const extent out = layer_output(shape);
    const struct {
        const char *name;
        size_t value;
    } macros[] = {
        {"IN_WIDTH", shape->in.width},
        {"IN_HEIGHT", shape->in.height},
        {"IN_CHANNELS", shape->in.channels},
        {"OUT_WIDTH", out.width},
        {"OUT_HEIGHT", out.height},
        {"OUT_CHANNELS", out.channels},
        {"WINDOW", shape->window},
        {"STRIDE", shape->stride},
        {"PLANAR_INPUT", shape->planar_input},
        {"FLOAT_OUTPUT", shape->float_output},
        {"RESIDUAL", shape->residual},
        {"RELU", shape->relu},
        {"VECTOR", self->cut.vector},
        {"VECTORS", self->cut.vectors},
        {"STRIP", self->cut.strip},
        {"SLICES", self->cut.slices},
        {"GROUP_BLOCKS", self->cut.group_blocks},
        {"GROUP_STRIPS", self->cut.group_strips},
        {"UNROLL_ROWS", self->cut.unroll_rows},
    };
    /* The set remembers a failure, and reports it with the text. */
    for (size_t i = 0; i < sizeof macros / sizeof *macros; i++)
        (void)clutch_options_define_int(options, macros[i].name, (int64_t)macros[i].value);
    return clutch_options_text(options, text);
}

/* Replaces `*kernel`. */
static clutch_status build_kernel(clutch_context *context, const clutch_program_desc *desc, const char *name,
                                  clutch_kernel **kernel)
{
    clutch_kernel_release(*kernel);
    *kernel = NULL;
    clutch_program *program = NULL;
    clutch_status failed = clutch_program_create(context, desc, &program);
    if (!failed)
        failed =
            clutch_kernel_create(context, &(clutch_kernel_desc){.program = program, .name = name}, kernel);
    clutch_program_release(program);
    return failed;
}

static clutch_launch plan_launch(const layer *self)
{
    const tile *cut = &self->cut;
    if (self->shape.kind != LAYER_CONVOLUTION) {
        const extent out = layer_output(&self->shape);
        return (clutch_launch){.global = clutch_3d(out.channels / cut->vector, out.width, out.height),
                               .label = self->name};
    }
    const size_t group_size = tile_group_size(cut);
    return (clutch_launch){.global =
                               clutch_2d(tile_strips(cut, &self->shape) / cut->group_strips * group_size,
                                         tile_blocks(cut, &self->shape) / cut->group_blocks),
                           .local = clutch_2d(group_size, 1),
                           .label = self->name};
}

/* The description lives as long as `*options`, which the caller releases. */
static clutch_status describe_program(const layer *self, clutch_options **options, clutch_program_desc *desc)
{
    *desc = (clutch_program_desc){.source_name = kinds[self->shape.kind].source, .label = self->name};
    const clutch_status failed = clutch_options_create(options);
    return failed ? failed : define_macros(*options, self, &desc->options);
}

static tile choose_tile(const layer *self, const tile_limits *limits)
{
    return self->shape.kind == LAYER_CONVOLUTION ? tile_choose(&self->shape, limits)
                                                 : (tile){.vector = POOL_VECTOR};
}

bool layer_build_ahead(clutch_context *context, layer *layers, size_t count, tile_limits limits, failure *why)
{
    clutch_program_desc *programs = calloc(count + 1, sizeof *programs);
    clutch_options **options = calloc(count, sizeof(clutch_options *));
    bool ok = (programs && options) || FAIL(why, "out of memory");
    for (size_t i = 0; ok && i < count; i++) {
        layers[i].cut = choose_tile(&layers[i], &limits);
        ok = succeeded(describe_program(&layers[i], &options[i], &programs[i]), why);
    }
    clutch_batch *batch = NULL;
    if (ok) {
        programs[count] = pack_program;
        const clutch_batch_desc desc = {.processes = UINT32_MAX};
        ok = succeeded(clutch_batch_create(context, programs, count + 1, &desc, &batch), why) &&
             succeeded(clutch_batch_wait(batch), why);
    }
    clutch_batch_release(batch);
    for (size_t i = 0; options && i < count; i++)
        clutch_options_release(options[i]);
    free(options);
    free(programs);
    return ok;
}

bool layer_compile(clutch_context *context, layer *self, failure *why)
{
    clutch_program_desc desc;
    clutch_options *options = NULL;
    clutch_status failed = describe_program(self, &options, &desc);
    if (!failed)
        failed = build_kernel(context, &desc, kinds[self->shape.kind].kernel, &self->kernel);
    if (!failed && self->shape.kind == LAYER_CONVOLUTION)
        failed = build_kernel(context, &pack_program, "pack_weights", &self->pack);
    clutch_options_release(options);
    self->launch = plan_launch(self);
    return succeeded(failed, why);
}

bool layer_build(clutch_context *context, layer *self, tile_limits limits, failure *why)
{
    /* A kernel that needs many registers allows a smaller group than its device, which only compiling shows.
     */
    do {
        self->cut = choose_tile(self, &limits);
        if (!layer_compile(context, self, why))
            return false;
        limits.group_size = clutch_kernel_get_info(self->kernel)->max_group_size;
    } while (tile_group_size(&self->cut) > limits.group_size && limits.group_size > 0);
    return true;
}

static clutch_status pack_weights(clutch_queue *queue, const layer *self, clutch_buffer *plain)
{
    const layer_shape *shape = &self->shape;
    const size_t count = layer_weight_count(shape);
    const size_t limit = clutch_kernel_get_info(self->pack)->max_group_size;
    /* One group size for all layers, as PoCL compiles again for each size that it meets. */
    const clutch_launch launch = {.global = clutch_1d(count),
                                  .local = clutch_1d(limit < PACK_GROUP_SIZE ? limit : PACK_GROUP_SIZE),
                                  .checks_bounds = true};
    return clutch_run(queue, self->pack,
                      CLUTCH_ARGS(plain, self->weights, (uint32_t)count, (uint32_t)shape->in.channels,
                                  (uint32_t)(shape->window * shape->window), (uint32_t)self->cut.vector,
                                  (uint32_t)layer_packet_depth(shape)),
                      &launch);
}

bool layer_load(clutch_context *context, layer *self, const parameters *values, failure *why)
{
    const size_t count = layer_weight_count(&self->shape);
    const clutch_buffer_desc plain_desc = {
        .size = count * sizeof(float), .data = values->weights, .label = self->name};
    const clutch_buffer_desc packed_desc = {.size = count * layer_value_size(context, false),
                                            .label = self->name};
    const clutch_buffer_desc bias_desc = {
        .size = self->shape.out_channels * sizeof(float), .data = values->bias, .label = self->name};
    clutch_buffer_release(self->weights);
    clutch_buffer_release(self->bias);
    self->weights = self->bias = NULL;

    clutch_buffer *plain = NULL;
    clutch_status failed = clutch_buffer_create(context, &plain_desc, &plain);
    if (!failed)
        failed = clutch_buffer_create(context, &packed_desc, &self->weights);
    if (!failed)
        failed = clutch_buffer_create(context, &bias_desc, &self->bias);
    if (!failed)
        failed = pack_weights(clutch_context_queue(context), self, plain);
    clutch_buffer_release(plain);
    return succeeded(failed, why);
}

clutch_status layer_run(clutch_queue *queue, const layer *self, clutch_buffer *input, clutch_buffer *residual,
                        clutch_buffer *output)
{
    if (self->shape.kind != LAYER_CONVOLUTION)
        return clutch_run(queue, self->kernel, CLUTCH_ARGS(input, output), &self->launch);
    clutch_buffer *added = self->shape.residual ? residual : NULL;
    return clutch_run(queue, self->kernel, CLUTCH_ARGS(input, self->weights, self->bias, added, output),
                      &self->launch);
}

void layer_release(layer *self)
{
    clutch_kernel_release(self->kernel);
    clutch_kernel_release(self->pack);
    clutch_buffer_release(self->weights);
    clutch_buffer_release(self->bias);
    *self = (layer){0};
}
