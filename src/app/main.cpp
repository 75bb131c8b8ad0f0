#include "app/run.hpp"

int main(int argc, char** argv) {
    using namespace lodeminer;
    const app::GpuDriver driver{cuda::list_gpus, cuda::open_gpu, cuda::runtime_version};
    return static_cast<int>(app::run({argv, static_cast<std::size_t>(argc)}, driver));
}
