#pragma once

#include <optional>
#include <string>

#include "monitor/host_info.hpp"
#include "monitor/snapshot.hpp"

namespace lodeminer::monitor {

// The replies of the text API, with ccminer's fields in ccminer's order: KEY=value;KEY=value|
// An index that is out of range gives no records.

std::string summary_record(const Snapshot& snapshot);
std::string thread_records(const Snapshot& snapshot);
// No index means the current pool.
std::string pool_record(const Snapshot& snapshot, std::optional<std::size_t> index);
std::string hardware_records(const Snapshot& snapshot, const HostInfo& host);
// Newest first. No index means every thread.
std::string history_records(const Snapshot& snapshot, std::optional<std::size_t> thread);

}  // namespace lodeminer::monitor
