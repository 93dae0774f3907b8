/* The smallest whole program: doubles four numbers on the best device. */
/* clang-format off */
#include <clutch/clutch.h>
#include <stdio.h>

static const char source[] =
    "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }";

int main(void)
{
    float x[] = {1, 2, 3, 4};
    clutch_context *gpu = NULL;
    clutch_kernel *scale = NULL;
    clutch_buffer *data = NULL;

    clutch_status failed = clutch_context_create(NULL, &gpu); /* best device, default cache */
    if (!failed)
        failed = clutch_kernel_create(gpu, &(clutch_kernel_desc){.source = source, .name = "scale"}, &scale);
    if (!failed)
        failed = clutch_buffer_create(gpu, &(clutch_buffer_desc){.size = sizeof x, .data = x}, &data);
    if (!failed)
        failed = clutch_run(clutch_context_queue(gpu), scale, CLUTCH_ARGS(data, 2.0f),
                            &(clutch_launch){.global = clutch_1d(4)});
    if (!failed)
        failed = clutch_buffer_read(clutch_context_queue(gpu), data, x, sizeof x, NULL);

    if (failed)
        fprintf(stderr, "%s\n", clutch_last_error());
    else
        printf("%g %g %g %g\n", x[0], x[1], x[2], x[3]);

    clutch_buffer_release(data);
    clutch_kernel_release(scale);
    clutch_context_release(gpu);
    return failed != CLUTCH_OK;
}
