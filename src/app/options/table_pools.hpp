#pragma once

#include "app/options/table.hpp"

// The part of the option table that is about pools and nodes.
namespace lodeminer::app {

OptionGroup pool_options(PoolList& pools, FilesRead& files);
OptionGroup connection_options(Draft& draft);
OptionGroup work_options(Draft& draft);

}  // namespace lodeminer::app
