/* Step 2: the tensors between layers come from Clutch's pool. The launches are still the engine's. */
#include "port.hpp"

#include <cinttypes>
#include <cstdio>

clutch::buffer Pooled::from_pool(size_t size)
{
    clutch_buffer_desc desc{};
    desc.size = size;
    clutch::buffer buffer;
    check(clutch_buffer_create(gpu, &desc, buffer.out()));
    return buffer;
}

Shared<cl_mem> Pooled::allocate(size_t size)
{
    clutch::buffer buffer = from_pool(size);
    return {clutch_buffer_handle(buffer, clutch_context_queue(gpu)), [buffer](cl_mem) {}};
}

void Pooled::report() const
{
    Cached::report();
    clutch_memory_stats stats;
    check(clutch_context_memory_stats(gpu, &stats));
    std::printf("pool: %" PRIu64 " reused, %" PRIu64 " allocated\n", stats.hits, stats.misses);
}
