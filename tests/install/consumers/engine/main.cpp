// Doubles four numbers with an embedded kernel, and prints them.
#include "engine_sources.h"

#include <cstdio>

int main()
{
    float x[] = {1, 2, 3, 4};
    clutch_kernel_desc kernel_desc{};
    kernel_desc.source = "#include \"scale.cl\"";
    kernel_desc.name = "scale";
    clutch_buffer_desc buffer_desc{};
    buffer_desc.size = sizeof x;
    buffer_desc.data = x;
    clutch_launch launch{};
    launch.global = clutch_1d(4);

    clutch_context *context = nullptr;
    clutch_kernel *kernel = nullptr;
    clutch_buffer *buffer = nullptr;
    bool failed = clutch_context_create(nullptr, &context) || engine_sources(context) ||
                  clutch_kernel_create(context, &kernel_desc, &kernel) ||
                  clutch_buffer_create(context, &buffer_desc, &buffer);
    const clutch_arg argument = clutch_arg_buffer(buffer);
    failed = failed || clutch_run(clutch_context_queue(context), kernel, &argument, 1, &launch) ||
             clutch_buffer_read(clutch_context_queue(context), buffer, x, sizeof x, nullptr);
    if (failed)
        std::fprintf(stderr, "%s\n", clutch_last_error());
    else
        std::printf("%g %g %g %g\n", x[0], x[1], x[2], x[3]);

    clutch_buffer_release(buffer);
    clutch_kernel_release(kernel);
    clutch_context_release(context);
    return failed ? 1 : 0;
}
