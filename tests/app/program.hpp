#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>

#include "algos/common/algorithm.hpp"
#include "demo/stratum_pool.hpp"
#include "monitor/network.hpp"
#include "scratch.hpp"
#include "support/json.hpp"

namespace lodeminer::test {

// The whole of a program's environment, but for the sanitizers' options.
using Environment = std::map<std::string, std::string>;

// Files to open as the standard streams, in place of the usual ones. An empty path leaves its stream closed.
using Streams = std::map<int, std::string>;

// The miner as a process of its own, killed when this goes. Its text API is off unless `options` has a -b.
class Program {
public:
    // `options` is split at its blanks.
    explicit Program(const std::string& options, const Environment& environment = {},
                     const std::string& path = pretend_program(), const Streams& streams = {});
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    static std::string pretend_program();

    std::string output() const;
    std::string errors() const;
    std::size_t count(std::string_view text) const;
    // Waits until the output has the text this often. If it never does, the test fails with the output.
    bool prints(std::string_view text, std::size_t times = 1);

    // Waits for the end. A death by signal gives 128 plus its number.
    int exit_code();
    void send(int signal) const;

    pid_t pid() const { return pid_; }
    // The process that the supervisor has started last.
    pid_t miner_pid() const;
    // Needs --http 0. Null while the miner is restarting.
    Json status() const;

private:
    bool has_ended();

    Scratch scratch_;
    pid_t pid_ = 0;
    std::optional<int> exit_code_;
};

// Pretend GPUs find a few shares a second on it.
demo::StratumPool easy_pool(std::string_view algorithm, double hashes_per_share = 2048);

// One that was free a moment ago.
Endpoint free_endpoint();

bool is_running(pid_t pid);

}  // namespace lodeminer::test
