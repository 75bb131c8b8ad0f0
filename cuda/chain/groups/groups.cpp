#include <array>

#include "cuda/chain/plan.hpp"

namespace lodeminer::cuda {

// Each is compiled on its own.
extern const KernelKind arithmetic_group;
extern const KernelKind groestl_group;
extern const KernelKind streebog_group;
extern const KernelKind aes_group;
extern const KernelKind fugue_streebog_group;
extern const KernelKind echo_streebog_group;
extern const KernelKind wide_group;

std::span<const KernelKind* const> groups() {
    static constexpr std::array kinds{&arithmetic_group, &groestl_group,        &streebog_group,
                                      &aes_group,        &fugue_streebog_group, &echo_streebog_group,
                                      &wide_group};
    return kinds;
}

}  // namespace lodeminer::cuda
