#pragma once

#include "monitor/snapshot.hpp"

namespace lodeminer::test {

// Two cards, at the addresses that the fake NVML knows, and two pools of which the second is in use.
RigStatus sample_rig();

// Only the first card's sensors can be read. The history is a minute of steady mining.
monitor::Snapshot snapshot_of(const RigStatus& rig);

// Markup, quotes, separators, control characters and bytes that are not UTF-8.
constexpr const char* awkward_text = "<img src=x onerror=\"document.title='run'\">;KHS=1|\\\n\x1b[2J\xff";

// The sample with `text` wherever a pool or a user can put some.
RigStatus rig_full_of(const std::string& text);

}  // namespace lodeminer::test
