#include <array>

#include "cuda/chain/plan.hpp"

namespace lodeminer::cuda {

// Each is compiled on its own.
extern const KernelKind arithmetic_group;
extern const KernelKind groestl_group;
extern const KernelKind streebog_group;
extern const KernelKind aes_group;
extern const KernelKind wide_group;
extern const KernelKind whirlpool_group;
extern const KernelKind whirlpool_t_group;
extern const KernelKind lyra2_kernel;

std::span<const KernelKind* const> kernel_kinds() {
    static constexpr std::array kinds{
        &arithmetic_group, &groestl_group,   &streebog_group,    &aes_group,
        &wide_group,       &whirlpool_group, &whirlpool_t_group, &lyra2_kernel,
    };
    return kinds;
}

}  // namespace lodeminer::cuda
