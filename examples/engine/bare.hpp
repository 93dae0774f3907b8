/* The small engine before its port: raw OpenCL, with its own context, queue and buffers. */
#ifndef ENGINE_BARE_HPP
#define ENGINE_BARE_HPP

#include "model.hpp"

#include <CL/cl.h>

#include <memory>

template <typename Handle> using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

/* What all sessions share. Here and below, failures are thrown as std::runtime_error. */
struct Runtime {
    Runtime();

    cl_device_id device;
    Shared<cl_context> context;
    Shared<cl_command_queue> queue;
};

/* A session: one model, which is loaded, then resized, and then run for each frame. Each step of the port
 * replaces some of the virtual functions. */
class Bare
{
  public:
    Bare(const Runtime &shared, size_t seed);
    virtual ~Bare() = default;

    /* Makes the layers' kernels and weights. */
    virtual void load();

    /* Makes the tensors, and binds them to the kernels. */
    virtual void resize();

    Floats infer(const Floats &values);

    /* Prints the counters of each step that has been taken. */
    virtual void report() const
    {
    }

    const std::vector<Layer> model;

  protected:
    virtual Shared<cl_program> build(const Layer &layer);

    /* Queues the layers, from `input` to `output`. */
    virtual void forward();

    Shared<cl_mem> input, output;

  private:
    Shared<cl_mem> allocate(size_t floats);
    void upload(const Shared<cl_mem> &memory, const Floats &values);

    const Runtime &runtime;
    std::vector<Shared<cl_kernel>> kernels;
    std::vector<Shared<cl_mem>> allocations;
};

#endif
