/* The kernels of the suite "tune". A work-item keeps ROWS by VECTORS vectors of VECTOR sums in registers, and
 * its loop over the depth is unrolled UNROLL times. Any work-group will do.
 *
 * With a WINDOW of 1 it is a matrix product: (HEIGHT * WIDTH) x DEPTH by DEPTH x COLUMNS. With more, it is a
 * convolution of a padded image of DEPTH channels into COLUMNS channels. */

#define JOIN_EXPANDED(left, right) left##right
#define JOIN(left, right) JOIN_EXPANDED(left, right)
#define VECTOR_TYPE JOIN(float, VECTOR)
#define PITCH (WIDTH + WINDOW - 1)
#define ROW_VECTORS (COLUMNS / VECTOR)

kernel void NAME(global const float *restrict input, global const VECTOR_TYPE *restrict weights,
                 global VECTOR_TYPE *restrict output)
{
    const int first_row = get_global_id(1) * ROWS;
    input += (first_row / WIDTH * PITCH + first_row % WIDTH) * DEPTH;
    weights += get_global_id(0);
    output += first_row * ROW_VECTORS + get_global_id(0);

    VECTOR_TYPE sums[ROWS * VECTORS];
#pragma unroll
    for (int i = 0; i < ROWS * VECTORS; i++)
        sums[i] = 0.0f;

#pragma unroll 1
    for (int tap = 0; tap < WINDOW * WINDOW; tap++) {
        global const float *pixels = input + (tap / WINDOW * PITCH + tap % WINDOW) * DEPTH;
#pragma unroll UNROLL
        for (int step = 0; step < DEPTH; step++) {
#pragma unroll
            for (int i = 0; i < ROWS * VECTORS; i++)
                sums[i] += pixels[i / VECTORS * DEPTH + step] *
                           weights[(tap * DEPTH + step) * ROW_VECTORS + i % VECTORS * (ROW_VECTORS / VECTORS)];
        }
    }

#pragma unroll
    for (int i = 0; i < ROWS * VECTORS; i++)
        output[i / VECTORS * ROW_VECTORS + i % VECTORS * (ROW_VECTORS / VECTORS)] = sums[i];
}
