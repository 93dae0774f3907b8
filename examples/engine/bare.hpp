/* The small engine before its port: raw OpenCL, with its own context, queue and buffers. */
#ifndef ENGINE_BARE_HPP
#define ENGINE_BARE_HPP

#include "model.hpp"

#include <CL/cl.h>

#include <memory>

template <typename Handle> using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

/* Failures are thrown as std::runtime_error. Each step of the port replaces one of the virtual functions. */
class Bare
{
  public:
    Bare();
    virtual ~Bare() = default;

    Floats infer(const Floats &values);

    /* Prints the counters of each step that has been taken. */
    virtual void report() const
    {
    }

    const std::vector<Layer> model = make_model();

  protected:
    virtual Shared<cl_program> build(const Layer &layer);
    virtual Shared<cl_mem> allocate(size_t size);

    /* Queues the layers, from `input` to `output`. */
    virtual void forward();

    cl_device_id device;
    Shared<cl_context> context;
    Shared<cl_command_queue> queue;
    Shared<cl_mem> input, output;
    std::vector<Shared<cl_mem>> weights;

  private:
    void upload(const Shared<cl_mem> &memory, const Floats &values);
    std::vector<Shared<cl_kernel>> kernels;
};

#endif
