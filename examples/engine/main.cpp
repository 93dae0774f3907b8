/* clutch-engine: runs a small engine at one step of its port to Clutch, and checks it against the host. */
#include "port.hpp"

#include <cstdio>
#include <numeric>
#include <stdexcept>

namespace
{

template <typename Engine> std::unique_ptr<Bare> make()
{
    return std::make_unique<Engine>();
}

constexpr struct {
    std::string_view name;
    std::unique_ptr<Bare> (*make)();
} stages[] = {
    {"bare", make<Bare>},   {"cached", make<Cached>},     {"pooled", make<Pooled>},
    {"tuned", make<Tuned>}, {"replayed", make<Replayed>},
};

void run_frames(Bare &engine)
{
    std::printf("sums:");
    for (size_t frame = 0; frame < 4; frame++) {
        const Floats input = make_input(frame), result = engine.infer(input);
        if (result != infer_on_host(engine.model, input))
            throw std::runtime_error("frame " + std::to_string(frame) + " differs from the host's result");
        std::printf(" %g", std::accumulate(result.begin(), result.end(), 0.0));
    }
    std::printf("\n");
    engine.report();
}

} // namespace

int main(int argc, char **argv)
{
    for (const auto &stage : stages) {
        if (argc != 2 || stage.name != argv[1])
            continue;
        try {
            run_frames(*stage.make());
            return 0;
        } catch (const std::exception &error) {
            std::fprintf(stderr, "clutch-engine: %s\n", error.what());
            return 1;
        }
    }
    std::fprintf(stderr, "usage: clutch-engine bare|cached|pooled|tuned|replayed\n");
    return 2;
}
