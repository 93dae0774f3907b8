/* The program of the suite "start": a 3 x 3 convolution. Each variant defines its own WIDTH, CHANNELS and SALT.
 * SALT reaches the machine code, so no stage of a driver's cache has seen a new variant. */
#define STRIP 2

kernel void convolve(global const float *input, global const float *weights, global float *output)
{
    const int left = get_global_id(0) * STRIP;
    float sums[STRIP] = {0};
#pragma unroll 1
    for (int channel = 0; channel < CHANNELS; channel++) {
#pragma unroll
        for (int tap = 0; tap < 9; tap++) {
            const float weight = weights[channel * 9 + tap];
#pragma unroll
            for (int i = 0; i < STRIP; i++) {
                const int x = left + i + tap % 3 - 1;
                if (x >= 0 && x < WIDTH)
                    sums[i] += input[(channel * 3 + tap / 3) * WIDTH + x] * weight;
            }
        }
    }
    for (int i = 0; i < STRIP; i++)
        output[left + i] = fmax(sums[i], 0.0f) + SALT;
}
