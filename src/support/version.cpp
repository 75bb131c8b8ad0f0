#include "support/version.hpp"

namespace lodeminer {

std::string_view version() { return LODEMINER_VERSION; }

}  // namespace lodeminer
