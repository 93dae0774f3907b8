// Times a start through Boost.Compute's offline cache: FOLDER/0.cl and on, until each has given its kernel.
#include <boost/compute/kernel.hpp>
#include <boost/compute/system.hpp>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>

namespace compute = boost::compute;

static double measure(const std::string &folder, unsigned long count, const compute::device &device)
{
    std::vector<std::string> sources;
    for (unsigned long i = 0; i < count; i++) {
        std::ifstream file(folder + "/" + std::to_string(i) + ".cl");
        sources.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    }
    const compute::context context(device);
    const compute::command_queue queue(context, device);
    std::vector<compute::kernel> kernels;
    kernels.reserve(count);
    const auto start = std::chrono::steady_clock::now();
    for (const std::string &source : sources)
        kernels.emplace_back(compute::program::build_with_source(source, context), "convolve");
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv)
{
    try {
        if (argc != 4)
            throw std::invalid_argument("usage: clutch-bench-boost FOLDER COUNT DEVICE");
        setenv("HOME", argv[1], 1); // The cache lies under it.
        const double time = measure(argv[1], std::stoul(argv[2]), compute::system::find_device(argv[3]));
        std::cout << "{\"ms\": " << time << "}\n";
        return 0;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
