/* A convolution with its bias, residual and ReLU, compiled for one layer.
 *
 * A work-item keeps a strip of STRIP pixels by VECTORS vectors of output channels in registers, so
 * each value that it loads feeds several sums. At batch 1 there are too few strips to fill a large
 * GPU, so SLICES work-items share the input channels of one strip and add up in local memory.
 *
 * The layer:  IN_WIDTH, IN_HEIGHT, IN_CHANNELS, OUT_WIDTH, OUT_HEIGHT, OUT_CHANNELS, WINDOW, STRIDE,
 *             PLANAR_INPUT, FLOAT_OUTPUT, RESIDUAL, RELU
 * The tile:   VECTOR, VECTORS, STRIP, SLICES, GROUP_BLOCKS, GROUP_STRIPS, UNROLL_ROWS
 *
 * Each size of the tile divides the size that it cuts up, so only the padding needs a check. */

#include "vectors.cl"

#define PADDING (WINDOW / 2)
#define SPAN ((STRIP - 1) * STRIDE + WINDOW)
#define OUT_VECTORS (OUT_CHANNELS / VECTOR)
#define GROUP_SIZE (SLICES * GROUP_BLOCKS * GROUP_STRIPS)

/* A packet is the DEPTH input channels that one load brings. */
#if PLANAR_INPUT
#define DEPTH 1
typedef float input_packet;
#define PACKET_AT(y, x, packet) ((float4)(input[((packet)*IN_HEIGHT + (y)) * IN_WIDTH + (x)]))
#else
#define DEPTH 4
typedef FLT4 input_packet;
#define PACKET_AT(y, x, packet) convert_float4(input[((y)*IN_WIDTH + (x)) * PACKETS + (packet)])
#endif
#define PACKETS (IN_CHANNELS / DEPTH)

/* The order that pack_weights leaves: neighbouring slices read neighbouring addresses. */
#define WEIGHT_AT(vector, row, column, lane, packet) \
    weights[((((vector)*WINDOW + (row)) * WINDOW + (column)) * DEPTH + (lane)) * PACKETS + (packet)]

/* Strips are numbered down the columns, so those of one group share most of their input. */
#define STRIP_Y(strip) ((strip) % OUT_HEIGHT)
#define STRIP_X(strip) ((strip) / OUT_HEIGHT * STRIP)

#define LANE(packet, lane) \
    ((lane) == 0 ? (packet).x : (lane) == 1 ? (packet).y : (lane) == 2 ? (packet).z : (packet).w)

/* Only the kernel's own pointers are `restrict`, as Oclgrind cannot run an inlined function that has any. */

/* Adds one row of the window, for one packet of input channels, to a strip's sums. */
__attribute__((always_inline)) void add_row(sum_vector sums[VECTORS][STRIP], global const input_packet *input,
                                            global const stored_vector *weights, int strip, int first_vector,
                                            int row, int packet)
{
    const int y = STRIP_Y(strip) * STRIDE - PADDING + row;
    const int left = STRIP_X(strip) * STRIDE - PADDING;
    const bool row_inside = PADDING == 0 || (y >= 0 && y < IN_HEIGHT);
    float4 pixels[SPAN];
#pragma unroll
    for (int i = 0; i < SPAN; i++) {
        const bool inside =
            row_inside && (i >= PADDING || left + i >= 0) && (i < SPAN - PADDING || left + i < IN_WIDTH);
        pixels[i] = inside ? PACKET_AT(y, left + i, packet) : (float4)(0.0f);
    }
#pragma unroll
    for (int tap = 0; tap < WINDOW * DEPTH; tap++) {
        const int column = tap / DEPTH;
        const int lane = tap % DEPTH;
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            const sum_vector weight = TO_SUM(WEIGHT_AT(first_vector + v, row, column, lane, packet));
#pragma unroll
            for (int i = 0; i < STRIP; i++)
                sums[v][i] += LANE(pixels[i * STRIDE + column], lane) * weight;
        }
    }
}

/* Writes one vector of one pixel. */
__attribute__((always_inline)) void finish(sum_vector sum, global const sum_vector *bias,
                                           global const stored_vector *residual, global output_vector *output,
                                           int strip, int pixel, int vector_index)
{
    const int at = (STRIP_Y(strip) * OUT_WIDTH + STRIP_X(strip) + pixel) * OUT_VECTORS + vector_index;
    sum += bias[vector_index];
#if RESIDUAL
    sum += TO_SUM(residual[at]);
#endif
#if RELU
    sum = fmax(sum, 0.0f);
#endif
    output[at] = TO_OUTPUT(sum);
}

/* The vectors that a group finishes in one pass. An odd pitch spreads them over the memory banks. */
#define RESULTS (GROUP_STRIPS * STRIP * GROUP_BLOCKS)
#define PITCH (RESULTS | 1)

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
convolution(global const input_packet *restrict input, global const stored_vector *restrict weights,
            global const sum_vector *restrict bias, global const stored_vector *restrict residual,
            global output_vector *restrict output)
{
    const uint item = get_local_id(0);
    const int slice = item % SLICES;
    const int own_block = item / SLICES % GROUP_BLOCKS;
    const int own_strip = item / (SLICES * GROUP_BLOCKS);
    const int first_block = get_group_id(1) * GROUP_BLOCKS;
    const int first_strip = get_group_id(0) * GROUP_STRIPS;

    sum_vector sums[VECTORS][STRIP];
#pragma unroll
    for (int i = 0; i < VECTORS * STRIP; i++)
        sums[i / STRIP][i % STRIP] = 0.0f;

#pragma unroll 1
    for (int step = 0; step < PACKETS / SLICES; step++) {
#if UNROLL_ROWS
#pragma unroll
#else
#pragma unroll 1
#endif
        for (int row = 0; row < WINDOW; row++)
            add_row(sums, input, weights, first_strip + own_strip, (first_block + own_block) * VECTORS, row,
                    step * SLICES + slice);
    }

#if SLICES == 1
#pragma unroll
    for (int i = 0; i < VECTORS * STRIP; i++)
        finish(sums[i / STRIP][i % STRIP], bias, residual, output, first_strip + own_strip, i % STRIP,
               (first_block + own_block) * VECTORS + i / STRIP);
#else
    local sum_vector parts[SLICES * PITCH];
#pragma unroll
    for (int v = 0; v < VECTORS; v++) {
        if (v > 0)
            barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < STRIP; i++)
            parts[slice * PITCH + (own_strip * STRIP + i) * GROUP_BLOCKS + own_block] = sums[v][i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint result = item; result < RESULTS; result += GROUP_SIZE) {
            sum_vector sum = 0.0f;
            for (int part = 0; part < SLICES; part++)
                sum += parts[part * PITCH + result];
            finish(sum, bias, residual, output, first_strip + result / (GROUP_BLOCKS * STRIP),
                   result / GROUP_BLOCKS % STRIP, (first_block + result % GROUP_BLOCKS) * VECTORS + v);
        }
    }
#endif
}
