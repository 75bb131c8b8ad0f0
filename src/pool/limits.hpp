#pragma once

#include <chrono>
#include <cstddef>

// How much a server can make us hold or wait. Each is far above real use; docs/pools.md lists them.
namespace lodeminer::pool::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t json_depth = 32;
constexpr std::size_t queued_shares = 16384;
constexpr std::size_t reason_size = 200;
constexpr std::size_t distinct_reasons = 16;
constexpr std::size_t url_size = 2048;

constexpr std::size_t line_size = 4 * mebibyte;
constexpr std::size_t line_values = 10'000;
constexpr std::size_t unsent_bytes = 4 * mebibyte;
constexpr std::size_t id_size = 256;
constexpr std::size_t merkle_branches = 32;
constexpr std::size_t extranonce1_size = 32;
constexpr std::size_t extranonce2_size = 16;
constexpr std::size_t live_jobs = 32;
constexpr std::size_t unanswered_shares = 4096;
constexpr std::chrono::seconds share_answer{15};
constexpr std::chrono::seconds late_share_answer{60};
constexpr std::chrono::seconds login{30};
constexpr std::chrono::seconds reconnect_wait{60};
// How far a header's time is raised, at most. Every known pool allows three times as much.
constexpr unsigned time_roll = 600;

constexpr std::size_t template_size = 64 * mebibyte;
constexpr std::size_t getwork_size = 8 * mebibyte;
constexpr std::size_t small_reply_size = mebibyte / 16;
constexpr std::size_t reply_header_size = mebibyte / 16;
constexpr std::size_t reply_values = 1'000'000;
constexpr unsigned http_redirects = 4;
constexpr std::size_t parallel_fetches = 8;
constexpr std::size_t parallel_submissions = 8;
constexpr std::size_t undelivered_blocks = 16;
constexpr unsigned refused_blocks = 32;

}  // namespace lodeminer::pool::limits
