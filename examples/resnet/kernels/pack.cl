/* Reorders a convolution's weights, once, into the order and the precision that convolution.cl reads:
 *
 *   from  [output channel][input channel][tap]                                  as float
 *   to    [output vector][tap][lane of the packet][packet][lane of the vector]  as FLT
 *
 * It takes sizes as arguments, so one program serves every layer. A work-item moves one weight. */

kernel void pack_weights(global const float *restrict weights, global FLT *restrict packed, uint count,
                         uint in_channels, uint taps, uint vector_size, uint depth)
{
    const uint at = get_global_id(0);
    if (at >= count)
        return;
    const uint tap = at % taps;
    const uint in = at / taps % in_channels;
    const uint out = at / taps / in_channels;

    const uint row = (out / vector_size * taps + tap) * depth + in % depth;
    const uint packet = row * (in_channels / depth) + in / depth;
    packed[packet * vector_size + out % vector_size] = (FLT)weights[at];
}
