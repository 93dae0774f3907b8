/* The layers' shapes and weights, and what each computes. */
#include "model.hpp"

#include <algorithm>

namespace
{

constexpr size_t input_rows = 7, output_rows = 3, columns = 37;

Floats pattern(size_t count, size_t start)
{
    Floats values(count);
    for (size_t i = 0; i < count; i++)
        values[i] = static_cast<float>((start + i) * 7 % 11) - 5;
    return values;
}

float convolve(const Floats &in, const Floats &weights, size_t id)
{
    float sum = 0;
    for (size_t tap = 0; tap < 3; tap++)
        if (size_t shifted = id % columns + tap; shifted >= 1 && shifted <= columns)
            sum += weights[id / columns * 3 + tap] * in[id + tap - 1];
    return sum;
}

float bias_relu(const Floats &in, const Floats &weights, size_t id)
{
    return std::max(in[id] + weights[id / columns], 0.0f);
}

float multiply(const Floats &in, const Floats &weights, size_t id)
{
    float sum = 0;
    for (size_t k = 0; k < input_rows; k++)
        sum += weights[id / columns * input_rows + k] * in[k * columns + id % columns];
    return sum;
}

std::string shape(size_t rows)
{
    return "-DROWS=" + std::to_string(rows) + " -DCOLUMNS=" + std::to_string(columns) +
           " -DINPUT_ROWS=" + std::to_string(input_rows);
}

} // namespace

std::vector<Layer> make_model(size_t seed)
{
    return {
        {"convolve", nullptr, shape(input_rows), input_rows * columns, pattern(input_rows * 3, seed + 1),
         convolve},
        {"bias_relu", "bias_relu_image", shape(input_rows), input_rows * columns,
         pattern(input_rows, seed + 2), bias_relu},
        {"multiply", nullptr, shape(output_rows), output_rows * columns,
         pattern(output_rows * input_rows, seed + 3), multiply},
    };
}

size_t input_size()
{
    return input_rows * columns;
}

Floats make_input(size_t frame)
{
    return pattern(input_size(), frame);
}

Floats infer_on_host(const std::vector<Layer> &model, Floats values)
{
    for (const Layer &layer : model) {
        Floats out(layer.outputs);
        for (size_t id = 0; id < out.size(); id++)
            out[id] = layer.on_host(values, layer.weights, id);
        values = out;
    }
    return values;
}
