/* The steps of docs/porting.md. Each is a class with a file of its own, and builds on the one before. */
#ifndef ENGINE_PORT_HPP
#define ENGINE_PORT_HPP

#include "bare.hpp"

#include <clutch/clutch.hpp>
#include <clutch/opencl.h>

#include <functional>

/* Throws Clutch's error text. */
void check(clutch_status failed);

class Cached : public Bare
{
  public:
    Cached();
    void report() const override;

  protected:
    static clutch_program_desc program_of(const Layer &layer);
    Shared<cl_program> build(const Layer &layer) override;

    clutch::context gpu;
};

class Pooled : public Cached
{
  public:
    void report() const override;

  protected:
    clutch::buffer from_pool(size_t size);
    Shared<cl_mem> allocate(size_t size) override;
};

class Tuned : public Pooled
{
  public:
    ~Tuned() override;
    void report() const override;

  protected:
    struct Step {
        const Layer &layer;
        clutch::buffer weights;
        clutch::kernel kernel; /* None until the layer is tuned. */
        clutch_launch launch;
    };

    /* Shows each step in turn, with the tensors that it reads and writes. */
    void walk(const std::function<void(Step &step, clutch_buffer *in, clutch_buffer *out)> &visit);
    void forward() override;

  private:
    clutch::buffer wrap(const Shared<cl_mem> &memory);
    std::vector<Step> make_steps();
    void tune(Step &step, clutch_buffer *in, clutch_buffer *out);

    clutch::buffer first = wrap(input), last = wrap(output);
    std::vector<Step> steps = make_steps();
    size_t searches = 0;
};

class Replayed : public Tuned
{
  public:
    void report() const override;

  protected:
    void forward() override;

  private:
    clutch::recording recording;
};

#endif
