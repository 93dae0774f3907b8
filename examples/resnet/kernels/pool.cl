/* Pooling, compiled for one layer: IN_WIDTH, IN_HEIGHT, OUT_WIDTH, OUT_CHANNELS, WINDOW and STRIDE.
 * A work-item makes one vector of one pixel; the range is vectors by columns by rows. */

#include "vectors.cl"

#define PIXEL_VECTORS (OUT_CHANNELS / VECTOR)

kernel void max_pool(global const stored_vector *restrict input, global output_vector *restrict output)
{
    const int vector_index = get_global_id(0);
    const int out_x = get_global_id(1);
    const int out_y = get_global_id(2);
    sum_vector largest = -INFINITY;
    /* Clamping repeats a pixel of the window, which leaves its maximum as it is. */
    for (int row = 0; row < WINDOW; row++)
        for (int column = 0; column < WINDOW; column++) {
            const int y = clamp(out_y * STRIDE - WINDOW / 2 + row, 0, IN_HEIGHT - 1);
            const int x = clamp(out_x * STRIDE - WINDOW / 2 + column, 0, IN_WIDTH - 1);
            largest = fmax(largest, TO_SUM(input[(y * IN_WIDTH + x) * PIXEL_VECTORS + vector_index]));
        }
    output[(out_y * OUT_WIDTH + out_x) * PIXEL_VECTORS + vector_index] = TO_OUTPUT(largest);
}

kernel void average_pool(global const stored_vector *restrict input, global output_vector *restrict output)
{
    const int vector_index = get_global_id(0);
    sum_vector sum = 0.0f;
    for (int pixel = 0; pixel < IN_WIDTH * IN_HEIGHT; pixel++)
        sum += TO_SUM(input[pixel * PIXEL_VECTORS + vector_index]);
    output[vector_index] = TO_OUTPUT(sum / (float)(IN_WIDTH * IN_HEIGHT));
}
