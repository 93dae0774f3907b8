/* The small engine's model: three layers with made-up weights, and the same sums on the host. */
#ifndef ENGINE_MODEL_HPP
#define ENGINE_MODEL_HPP

#include <string>
#include <vector>

using Floats = std::vector<float>;

struct Layer {
    const char *kernel; /* In layers.cl. It takes the input, the weights and the output. */
    std::string options;
    size_t outputs; /* Floats, and so work-items. */
    Floats weights;
    float (*on_host)(const Floats &in, const Floats &weights, size_t id);
};

std::vector<Layer> make_model();

/* These and the weights are small whole numbers, so every device gives exactly the host's answer. */
Floats make_input(size_t frame);

Floats infer_on_host(const std::vector<Layer> &model, Floats values);

#endif
