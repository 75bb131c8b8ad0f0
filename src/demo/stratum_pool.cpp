#include "demo/stratum_pool.hpp"

#include <fmt/format.h>

#include <list>
#include <set>

#include "demo/demo_job.hpp"
#include "demo/steering.hpp"

namespace lodeminer::demo {
namespace {

// A share that crossed a new block's notice on the wire still counts, as it does on real pools.
constexpr std::chrono::seconds grace{2};

// The pool's side of one miner's connection.
class MinerConversation final : public Conversation {
public:
    MinerConversation(const PoolOptions& options, Counters& counters, double& hash_rate, Time now)
        : options_(options),
          counters_(counters),
          hash_rate_(hash_rate),
          extranonce1_(fmt::format("{:08x}", counters.count(&PoolCounts::connections))),
          connected_(now),
          steering_(options.shares_per_second, hash_rate, now) {}

    bool talk(std::string& input, std::string& output, Time now) override {
        std::size_t start = 0;
        for (std::size_t end = input.find('\n'); end != input.npos;
             start = end + 1, end = input.find('\n', start)) {
            output +=
                answer(Json::parse(std::string_view{input}.substr(start, end - start)), now).dump() + '\n';
        }
        input.erase(0, start);
        if (authorized_) announce(output, now);
        return !options_.disconnect_interval || now - connected_ < *options_.disconnect_interval;
    }

private:
    struct Issue {
        DemoJob job;
        Target target;
        Time expires = Time::max();
        std::set<std::array<u8, 32>> digests = {};
    };

    Json answer(const Json& request, Time now) {
        const Json method = request["method"];
        Json error;
        if (method == "mining.submit") {
            error = judge(request["params"], now);
        } else if (method == "mining.authorize") {
            authorized_ = true;
        } else if (method != "mining.subscribe" && method != "mining.extranonce.subscribe") {
            error = Json::array({20, "unsupported method", nullptr});
        }
        const Json result = method == "mining.subscribe"
                                ? Json::array({Json::array({}), extranonce1_, DemoJob::extranonce2_size})
                                : Json{error.is_null()};
        return Json::object({{"id", request["id"]}, {"result", result}, {"error", error}});
    }

    // The error, or null for a good share.
    Json judge(const Json& params, Time now) {
        const auto refuse = [&](Counters::Counter counter, int code, std::string_view text) {
            counters_.count(counter);
            return Json::array({code, text, nullptr});
        };
        const auto issue =
            std::ranges::find_if(issues_, [&](const Issue& known) { return params[1] == known.job.id(); });
        if (issue == issues_.end()) return refuse(&PoolCounts::stale, 21, "job not found");
        try {
            const Digest digest = options_.hash(issue->job.header(extranonce1_, params));
            if (!issue->target.met_by(digest))
                return refuse(&PoolCounts::low_difficulty, 23, "low difficulty share");
            if (!issue->digests.insert(digest.bytes).second)
                return refuse(&PoolCounts::duplicate, 22, "duplicate share");
        } catch (const std::invalid_argument& error) {
            return refuse(&PoolCounts::malformed, 20, error.what());
        }
        counters_.credit(issue->target, now);
        steering_.count_share(issue->target.hashes_per_solution());
        hash_rate_ = steering_.hashes_per_share() * options_.shares_per_second;
        return nullptr;
    }

    // Every other regular job starts a new block. A change of difficulty comes with a job of its own.
    void announce(std::string& output, Time now) {
        issues_.remove_if([&](const Issue& issue) { return now >= issue.expires; });
        const double wanted = difficulty(now);
        const bool changed = wanted != difficulty_;
        const bool due = now >= next_job_;
        if (!changed && !due) return;

        const bool new_block = due && regular_jobs_++ % 2 == 0;
        if (due) next_job_ = now + options_.job_interval;
        if (new_block) {
            ++height_;
            for (Issue& issue : issues_) issue.expires = std::min(issue.expires, now + grace);
        }
        difficulty_ = wanted;
        issues_.push_back({DemoJob{counters_.count_job(now), height_, options_.conventions},
                           Target::from_difficulty(wanted / options_.conventions.difficulty_factor)});
        const auto notify = [&](std::string_view method, const Json& params) {
            output += Json::object({{"id", nullptr}, {"method", method}, {"params", params}}).dump() + '\n';
        };
        if (changed) notify("mining.set_difficulty", Json::array({wanted}));
        notify("mining.notify", issues_.back().job.notify_params(new_block));
    }

    double difficulty(Time now) {
        if (!options_.difficulty) steering_.adjust(now);
        const double steered = steering_.hashes_per_share() / 0x1p32 * options_.conventions.difficulty_factor;
        const bool doubled =
            options_.difficulty_interval && (now - connected_) / *options_.difficulty_interval % 2 == 1;
        // Rounded, so that the miner reads exactly the number by which it is judged.
        return Json::parse(fmt::format("{:.6e}", options_.difficulty.value_or(steered) * (doubled ? 2 : 1)))
            .number();
    }

    const PoolOptions& options_;
    Counters& counters_;
    double& hash_rate_;
    std::string extranonce1_;
    Time connected_;
    Steering steering_;
    bool authorized_ = false;
    double difficulty_ = 0;
    u32 height_ = 1'000'000;
    u64 regular_jobs_ = 0;
    Time next_job_;
    std::list<Issue> issues_;
};

}  // namespace

StratumPool::StratumPool(PoolOptions options)
    : options_(std::move(options)),
      hash_rate_(options_.expected_hash_rate),
      server_(
          listen_on({.port = options_.port}, "the demo pool"),
          [this](const std::string& /*client_address*/) {
              return std::make_unique<MinerConversation>(options_, counters_, hash_rate_, Time::clock::now());
          },
          Log{[](LogLevel, std::string_view) {}}, miner_limits) {}

}  // namespace lodeminer::demo
