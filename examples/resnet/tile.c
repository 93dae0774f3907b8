/* Chooses a convolution's tile from its shape and the device's limits. */
#include "tile.h"

enum {
    /* With 4 or 8 channels, the sums of 7 or 8 pixels fit the registers of GPUs and CPUs alike. */
    LONGEST_STRIP = 8,
    GPU_VECTOR = 4,
    CPU_VECTOR = 8,
    /* Enough work-items to hide a compute unit's loads. More slices than that only add sums to merge. */
    GPU_ITEMS_A_UNIT = 512,
    GPU_GROUP_SIZE = 256,
    /* A group of few blocks and many strips reads each weight from the nearest cache. */
    GPU_GROUP_BLOCKS = 16,
    CPU_GROUP_STRIPS = 8,
    /* The unrolled rows of a larger window make a kernel so long that it runs slower. */
    LARGEST_UNROLLED_WINDOW = 3,
};

static size_t smaller(size_t first, size_t second)
{
    return first < second ? first : second;
}

/* The largest divisor of `number` that is at most `limit`, or 1. */
static size_t largest_divisor(size_t number, size_t limit)
{
    for (size_t divisor = smaller(number, limit); divisor > 1; divisor--)
        if (number % divisor == 0)
            return divisor;
    return 1;
}

static bool divides(size_t divisor, size_t number)
{
    return divisor > 0 && number % divisor == 0;
}

static size_t packets(const layer_shape *shape)
{
    return shape->in.channels / layer_packet_depth(shape);
}

/* The size of `parts` in convolution.cl. */
static size_t local_memory(const tile *cut)
{
    const size_t pitch = (cut->group_strips * cut->strip * cut->group_blocks) | 1;
    return cut->slices == 1 ? 0 : cut->slices * pitch * cut->vector * sizeof(float);
}

size_t tile_group_size(const tile *cut)
{
    return cut->slices * cut->group_blocks * cut->group_strips;
}

size_t tile_strips(const tile *cut, const layer_shape *shape)
{
    const extent out = layer_output(shape);
    return out.width / cut->strip * out.height;
}

size_t tile_blocks(const tile *cut, const layer_shape *shape)
{
    return shape->out_channels / (cut->vector * cut->vectors);
}

bool tile_fits(const tile *cut, const layer_shape *shape, const tile_limits *limits)
{
    return (cut->vector == 4 || cut->vector == 8 || cut->vector == 16) &&
           divides(cut->vector * cut->vectors, shape->out_channels) &&
           divides(cut->strip, layer_output(shape).width) && divides(cut->slices, packets(shape)) &&
           divides(cut->group_blocks, tile_blocks(cut, shape)) &&
           divides(cut->group_strips, tile_strips(cut, shape)) &&
           tile_group_size(cut) <= limits->group_size && local_memory(cut) <= limits->local_memory;
}

/* Slices the input channels until the GPU is full, then fills a group of at most `group_size`. */
static void spread_over_gpu(tile *cut, const layer_shape *shape, size_t compute_units, size_t group_size)
{
    const size_t strips = tile_strips(cut, shape);
    const size_t blocks = tile_blocks(cut, shape);
    const size_t wanted_slices = compute_units * GPU_ITEMS_A_UNIT / (strips * blocks);
    cut->slices = largest_divisor(packets(shape), smaller(wanted_slices, group_size));
    cut->group_blocks = largest_divisor(blocks, smaller(group_size / cut->slices, GPU_GROUP_BLOCKS));
    cut->group_strips = largest_divisor(strips, group_size / (cut->slices * cut->group_blocks));
}

tile tile_choose(const layer_shape *shape, const tile_limits *limits)
{
    tile cut = {.vector = !limits->gpu && divides(CPU_VECTOR, shape->out_channels) ? CPU_VECTOR : GPU_VECTOR,
                .vectors = 1,
                .strip = largest_divisor(layer_output(shape).width, LONGEST_STRIP),
                .slices = 1,
                .group_blocks = 1,
                .group_strips = 1,
                .unroll_rows = limits->gpu && shape->window <= LARGEST_UNROLLED_WINDOW};
    if (!limits->gpu) {
        cut.group_strips =
            largest_divisor(tile_strips(&cut, shape), smaller(CPU_GROUP_STRIPS, limits->group_size));
        return cut;
    }
    /* A group of one needs no local memory, so this ends with a tile that fits. */
    for (size_t size = smaller(GPU_GROUP_SIZE, limits->group_size); size > 0; size /= 2) {
        spread_over_gpu(&cut, shape, limits->compute_units, size);
        if (tile_fits(&cut, shape, limits))
            break;
    }
    return cut;
}
