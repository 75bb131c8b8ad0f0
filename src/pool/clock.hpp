#pragma once

#include <chrono>
#include <functional>

namespace lodeminer::pool {

using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

// Every deadline on the pool side is read from one of these, so that tests need not wait.
using Clock = std::function<Time()>;

}  // namespace lodeminer::pool
