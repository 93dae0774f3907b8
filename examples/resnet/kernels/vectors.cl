/* What the kernels share: vectors of VECTOR channels, held in memory as FLT and added up as float.
 * Tensors are stored row by row, with the channels of a pixel side by side. */

#define JOIN_EXPANDED(left, right) left##right
#define JOIN(left, right) JOIN_EXPANDED(left, right)

#if FP16_ENABLE
#define STORED_SCALAR half
#else
#define STORED_SCALAR float
#endif

/* The network's input and its logits are float at any precision. */
#if FLOAT_OUTPUT
#define OUTPUT_SCALAR float
#else
#define OUTPUT_SCALAR STORED_SCALAR
#endif

typedef JOIN(float, VECTOR) sum_vector;
typedef JOIN(STORED_SCALAR, VECTOR) stored_vector;
/* A macro, so that the tuner sees floats and allows for their rounding. */
#define output_vector JOIN(OUTPUT_SCALAR, VECTOR)

#define TO_SUM JOIN(convert_float, VECTOR)
#define TO_OUTPUT JOIN(JOIN(convert_, OUTPUT_SCALAR), VECTOR)
