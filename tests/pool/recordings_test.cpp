// Exchanges recorded between real pools and other miners: we must say what they said.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "algos/common/algorithm.hpp"
#include "lodeminer/hex.hpp"
#include "pool/coinbase_job.hpp"
#include "tests/pool/support/scripts.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

u32 word_of(const Json& hex) { return static_cast<u32>(std::stoul(hex.string(), nullptr, 16)); }

// As the recorded miners, which tried no other.
pool::PoolSettings with_usual_factor(pool::PoolSettings pool) {
    pool.difficulty_multiplier = 1;
    return pool;
}

Share solve(const JobPointer& job, u64 index, u32 nonce) {
    return {job, index, find_algorithm(job->algorithm())->hash(job->puzzle(index).header.with_nonce(nonce))};
}

// Our own share with the extranonce2, time and nonce of a recorded one.
Share solve_as(const JobPointer& job, const Json& submit_params) {
    const u64 seconds = word_of(submit_params[3]) - facts_of(job).header.time();
    return solve(job, seconds << 32 | load_le<u32>(from_hex(submit_params[2].string())),
                 word_of(submit_params[4]));
}

TEST(Recordings, EveryWorkedShareIsReproduced) {
    const std::vector<Json> vectors = read_data("stratum.json")["vectors"].items();
    ASSERT_EQ(vectors.size(), 23U);
    for (const Json& vector : vectors) {
        SCOPED_TRACE(vector["name"].string());
        const Port port;
        pool::PoolSettings settings =
            with_usual_factor(pool_at(port.url("stratum+tcp"), vector["algo"].string()));
        settings.user = vector["submit_params"][0].string();
        Rig rig{{settings}};
        StratumScript pool{port.accept()};
        pool.reply(pool.expect("mining.subscribe"), vector["subscribe_result"]);
        pool.authorize();
        pool.call("mining.set_difficulty", Json::array({vector["difficulty"]}));
        const JobPointer job = pool.give_job(rig, vector["notify_params"]);

        const Share share = solve_as(job, vector["submit_params"]);
        EXPECT_EQ(to_hex(static_cast<const pool::CoinbaseJob&>(*job).coinbase(share.puzzle_index)),
                  vector["coinbase"].string());
        EXPECT_EQ(to_hex(share.solution.header.bytes()),
                  vector[vector.has("header_with_pok") ? "header_with_pok" : "header"].string());
        EXPECT_EQ(share.solution.digest.display_hex(), vector["digest_value"].string());
        const Target target = job->puzzle(0).target;
        const Digest expected = Digest::from_display_hex(vector["share_target"].string());
        EXPECT_NEAR(target.difficulty() / expected.difficulty(), 1, 1e-15);
        EXPECT_TRUE(target.met_by(share.solution.digest));
        rig.post(share);
        EXPECT_EQ(pool.expect("mining.submit")["params"].dump(), vector["submit_params"].dump());
    }
}

TEST(Recordings, EveryGetworkExchangeIsReproduced) {
    const std::vector<Json> vectors = read_data("stratum.json")["getwork"].items();
    ASSERT_EQ(vectors.size(), 3U);
    for (const Json& vector : vectors) {
        SCOPED_TRACE(vector["algo"].string());
        HttpScript server;
        Rig rig{{pool_at(server.url(), vector["algo"].string())}};
        server.next("getwork").reply(Json::object({{"data", vector["data"]}, {"target", vector["target"]}}));
        const JobPointer job = rig.next_job();
        const Share share = solve(job, 0, static_cast<u32>(vector["nonce"].integer()));
        EXPECT_EQ(to_hex(share.solution.digest.bytes), vector["digest"].string());
        EXPECT_TRUE(job->puzzle(0).target.met_by(share.solution.digest));
        rig.post(share);
        EXPECT_EQ(server.next("getwork").body["params"].dump(), Json::array({vector["submit_data"]}).dump());
    }
}

// Plays the pool's side of a transcript. Where the recorded miner sent a share, we send ours.
class Replay {
public:
    Replay(const std::string& name, std::string_view algorithm)
        : rig_{{with_usual_factor(pool_at(port_.url("stratum+tcp"), algorithm))}} {
        std::istringstream lines{read_file(source_dir() / "tests/data/transcripts" / (name + ".jsonl"))};
        for (std::string line; std::getline(lines, line);) {
            const Json entry = Json::parse(line);
            if (entry.has("closed")) {
                pool_.peer().close();
                return;
            }
            const Json message = Json::parse(entry["line"].string());
            if (entry["dir"] == "c2s") {
                hear(message);
            } else {
                speak(message, entry["line"].string());
            }
        }
    }

    Rig& rig() { return rig_; }
    u64 shares_that_met_their_target() const { return good_shares_; }

private:
    void hear(const Json& recorded) {
        const std::string method = recorded["method"].string();
        our_ids_.erase(recorded["id"].dump());
        if (method == "mining.submit" && !login_refused_) {
            submit(recorded["params"]);
        } else if (login_steps_.erase(method) == 0) {
            return;
        }
        Json ours = pool_.next();
        if (ours["method"] == "mining.extranonce.subscribe") ours = pool_.next();
        EXPECT_EQ(ours["method"].string(), method);
        our_ids_[recorded["id"].dump()] = ours["id"];
    }

    // The scripted miner's bad shares cannot be ours, so any share stands in for them.
    void submit(const Json& params) {
        while (!job_ || facts_of(job_).id != latest_job_id_) job_ = rig_.next_job();
        const bool well_formed =
            params[2].string().size() == 8 && word_of(params[3]) == facts_of(job_).header.time();
        const Share share = well_formed ? solve_as(job_, params) : share_of(job_);
        const bool is_good = well_formed && job_->puzzle(0).target.met_by(share.solution.digest);
        if (is_good) ++good_shares_;
        rig_.post(is_good ? share : share_of(job_));
    }

    void speak(const Json& message, const std::string& line) {
        if (message.has("method")) {
            if (message["method"] == "mining.notify") latest_job_id_ = message["params"][0].string();
            pool_.peer().send(line + '\n');
        } else if (const auto ours = our_ids_.find(message["id"].dump()); ours != our_ids_.end()) {
            if (!job_ && message["result"] == false) login_refused_ = true;
            pool_.peer().send(with(message, "id", ours->second).dump() + '\n');
        }
    }

    Port port_;
    Rig rig_;
    StratumScript pool_{port_.accept()};
    std::map<std::string, Json> our_ids_;
    std::set<std::string> login_steps_{"mining.subscribe", "mining.authorize"};
    bool login_refused_ = false;
    std::string latest_job_id_;
    JobPointer job_;
    u64 good_shares_ = 0;
};

TEST(Recordings, SharesThatRealPoolsAcceptedMeetOurTargetsOnOurHeaders) {
    const std::map<std::string, std::string> algorithms{
        {"nsp-cpuminer-multi-skein", "skein"},      {"nsp-cpuminer-opt-skein", "skein"},
        {"yiimp-ccminer-groestl", "groestl"},       {"yiimp-ccminer-keccak", "keccak"},
        {"yiimp-ccminer-phi2-no-roots", "phi2"},    {"yiimp-ccminer-skein", "skein"},
        {"yiimp-ccminer-whirlpoolx", "whirlpoolx"}, {"yiimp-cpuminer-opt-phi", "phi"},
        {"yiimp-cpuminer-opt-phi2-roots", "phi2"},  {"yiimp-cpuminer-opt-skein", "skein"},
        {"yiimp-cpuminer-opt-zr5", "zr5"},
    };
    for (const auto& [name, algorithm] : algorithms) {
        SCOPED_TRACE(name);
        Replay replay{name, algorithm};
        ASSERT_GT(replay.shares_that_met_their_target(), 0U);
        replay.rig().wait_for_log("(yes!)", replay.shares_that_met_their_target());
        EXPECT_EQ(replay.rig().status().shares.accepted, replay.shares_that_met_their_target());
        EXPECT_EQ(replay.rig().count_in_log("refused"), 0U);
    }
}

TEST(Recordings, RealPoolsRejectionsAreShownWithTheirReasons) {
    Replay nsp{"nsp-errors", "skein"};
    nsp.rig().wait_for_log("reject reason: incorrect size of nonce");
    EXPECT_EQ(nsp.rig().status().shares.reject_reasons.size(), 6U);
    Replay yiimp{"yiimp-errors", "skein"};
    yiimp.rig().wait_for_log("reject reason: Invalid nonce size");
    EXPECT_EQ(yiimp.rig().status().shares.rejected, 6U);
}

TEST(Recordings, RealPoolsWaysOfRefusingALoginAreNamed) {
    Replay nsp{"nsp-bad-login", "skein"};
    nsp.rig().wait_for_log("Stratum authentication failed");
    EXPECT_EQ(nsp.rig().jobs_waiting(), 0U);
    Replay yiimp{"yiimp-bad-login", "skein"};
    yiimp.rig().wait_for_log("closed during login");
}

}  // namespace
}  // namespace lodeminer::test
