// A pool or a node on 127.0.0.1 to measure the miner against. It prints its URL, serves until SIGINT, SIGTERM
// or the time limit, and then prints its counts as JSON.
#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "algos/common/algorithm.hpp"
#include "demo/stratum_pool.hpp"
#include "tests/demo/stand_in_node.hpp"

namespace lodeminer::test {
namespace {

Json describe(const demo::PoolCounts& counts) {
    return Json::object({
        {"connections", counts.connections},
        {"jobs", counts.jobs},
        {"accepted", counts.accepted},
        {"stale", counts.stale},
        {"duplicate", counts.duplicate},
        {"low_difficulty", counts.low_difficulty},
        {"malformed", counts.malformed},
        {"credited_hashes", counts.credited_hashes},
        {"seconds", counts.seconds},
        {"credited_hash_rate", counts.credited_hashes / counts.seconds},
    });
}

template <class Server, class Options>
void serve(const Options& options, long seconds) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    const Server server{options};
    std::cout << server.url() << '\n' << std::flush;
    const timespec limit{seconds, 0};
    sigtimedwait(&signals, nullptr, &limit);
    std::cout << describe(server.counts()).dump() << '\n';
}

int run(int argc, char** argv) {
    CLI::App app{"A checking pool or node on 127.0.0.1, for measurements"};
    std::string name;
    bool http = false;
    long seconds = 3600;
    std::optional<double> hashes_per_share;
    NodeOptions node;
    demo::PoolOptions& pool = node.pool;
    const auto add_interval = [&](const std::string& flag, auto& interval, const std::string& help) {
        const auto set = [&interval](unsigned count) { interval = std::chrono::milliseconds{count}; };
        app.add_option_function<unsigned>(flag, set, help)->check(CLI::PositiveNumber);
    };
    app.add_option("-a,--algo", name)->required();
    app.add_flag("--http", http, "Serve getwork and getblocktemplate instead of Stratum");
    app.add_option("--port", pool.port, "By default any free one")->check(CLI::Range(65535));
    app.add_option("--time-limit", seconds, "In seconds")->capture_default_str();
    app.add_option("--difficulty", pool.difficulty, "Fixed, as a pool counts it")->check(CLI::PositiveNumber);
    app.add_option("--hashes-per-share", hashes_per_share, "A fixed difficulty in other words")
        ->check(CLI::PositiveNumber)
        ->excludes("--difficulty");
    app.add_option("--shares-per-second", pool.shares_per_second)
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_option("--hash-rate", pool.expected_hash_rate, "As expected, in H/s")->check(CLI::PositiveNumber);
    add_interval("--job-ms", pool.job_interval, "Between jobs");
    add_interval("--difficulty-ms", pool.difficulty_interval, "Stratum: between changes of difficulty");
    add_interval("--disconnect-ms", pool.disconnect_interval, "Stratum: the life of a connection");
    add_interval("--latency-ms", node.latency, "HTTP: the least time to an answer");
    app.add_option("--roll-seconds", node.roll_seconds, "HTTP: as offered in X-Roll-NTime");
    CLI11_PARSE(app, argc, argv);

    const Algorithm* algorithm = find_algorithm(name);
    if (algorithm == nullptr) throw std::invalid_argument("no algorithm is named " + name);
    pool.conventions = algorithm->conventions;
    if (hashes_per_share) pool.difficulty = *hashes_per_share / 0x1p32 * pool.conventions.difficulty_factor;
    pool.hash = [algorithm](const Header& header) { return algorithm->hash(header).digest; };
    if (http) {
        serve<StandInNode>(node, seconds);
    } else {
        serve<demo::StratumPool>(pool, seconds);
    }
    return 0;
}

}  // namespace
}  // namespace lodeminer::test

int main(int argc, char** argv) {
    try {
        return lodeminer::test::run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
