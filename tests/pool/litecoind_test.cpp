// A node that we did not write judges our blocks. Its regtest target is so easy that about half of any
// headers pass its own hash, so no hashing is needed here.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "support/text.hpp"
#include "tests/pool/support/scripts.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

// A child process, killed when this is destroyed or the test dies.
class Process {
public:
    Process(std::vector<std::string> words, const std::filesystem::path& output) {
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        const int file = creat(output.c_str(), 0600);
        id_ = fork();
        if (id_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            dup2(file, STDOUT_FILENO);
            dup2(file, STDERR_FILENO);
            execvp(arguments[0], arguments.data());
            _exit(127);
        }
        close(file);
        if (id_ < 0) throw std::runtime_error("cannot start " + words[0]);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    ~Process() {
        if (id_ != 0 && kill(id_, SIGKILL) == 0) succeeds();
    }

    bool succeeds() {
        int status = 0;
        waitpid(std::exchange(id_, 0), &status, 0);
        return status == 0;
    }

private:
    pid_t id_ = 0;
};

// On loopback only, and with no peer but the one that `peer_options` name.
class Node {
public:
    explicit Node(const std::vector<std::string>& peer_options)
        : process_(command("litecoind", peer_options,
                           {"-rpcbind=127.0.0.1", "-rpcallowip=127.0.0.1", "-dnsseed=0", "-discover=0",
                            "-listenonion=0", "-vbparams=mweb:-2:0", "-fallbackfee=0.001", "-keypool=5",
                            "-par=1"}),
                   directory_.path() / "output") {
        wait_until([&] { return try_call({"getblockcount"}).has_value(); }, "litecoind");
    }

    std::string call(const std::vector<std::string>& words) const {
        const std::optional<std::string> output = try_call(words);
        if (!output) throw std::runtime_error(read_file(directory_.path() / "answer"));
        return *output;
    }

    pool::PoolSettings as_pool(std::string_view algorithm = "skein") const {
        pool::PoolSettings pool = pool_at(rpc_port_.url("http"), algorithm);
        pool.cookie_file = directory_.path() / "regtest/.cookie";
        return pool;
    }

private:
    std::vector<std::string> command(const std::string& program, const std::vector<std::string>& first,
                                     const std::vector<std::string>& second) const {
        std::vector<std::string> words{program, "-regtest", "-datadir=" + directory_.path().string(),
                                       fmt::format("-rpcport={}", rpc_port_.number())};
        words.insert(words.end(), first.begin(), first.end());
        words.insert(words.end(), second.begin(), second.end());
        return words;
    }

    std::optional<std::string> try_call(const std::vector<std::string>& words) const {
        const std::filesystem::path answer = directory_.path() / "answer";
        if (!Process{command("litecoin-cli", {}, words), answer}.succeeds()) return std::nullopt;
        return std::string{trimmed(read_file(answer))};
    }

    TemporaryDirectory directory_;
    Port rpc_port_{Port::Kind::refusing};
    Process process_;
};

// Mines the block at `height` with our code, and returns it as the node describes it.
Json mine(Rig& rig, const Node& node, u64 height, std::size_t transactions) {
    JobPointer job;
    const auto has_right_template = [&] {
        if (rig.jobs_waiting() == 0) rig.pass_time(250ms);
        while (rig.jobs_waiting() > 0) job = rig.next_job();
        return job && facts_of(job).height == height;
    };
    wait_until(has_right_template, "template");
    for (u32 nonce = 0; node.call({"getblockcount"}) != std::to_string(height); ++nonce) {
        const std::size_t answers = rig.count_in_log("accepted: ");
        rig.post(share_of(job, nonce, 70'000));
        rig.wait_for_log("accepted: ", answers + 1);
    }
    Json block = Json::parse(node.call({"getblock", node.call({"getbestblockhash"}), "2"}));
    EXPECT_EQ(block["tx"].items().size(), transactions);
    return block;
}

TEST(Litecoind, AcceptsOurBlocksWithAndWithoutWitnessTransactions) {
    const TemporaryDirectory blocks;
    if (!Process{{"litecoind", "-version"}, blocks.path() / "version"}.succeeds())
        GTEST_SKIP() << "no litecoind";

    // A node serves templates only while it has a peer.
    const Port peer_port{Port::Kind::refusing};
    const Port onion_port{Port::Kind::refusing};
    const Node node{{"-connect=0", "-listen=1", fmt::format("-bind=127.0.0.1:{}", peer_port.number()),
                     fmt::format("-bind=127.0.0.1:{}=onion", onion_port.number())}};
    const Node peer{{"-listen=0", fmt::format("-connect=127.0.0.1:{}", peer_port.number())}};
    wait_until([&] { return node.call({"getconnectioncount"}) == "1"; }, "peer");
    node.call({"createwallet", "test"});
    const std::string address = node.call({"getnewaddress", "", "bech32"});
    // The height in the coinbase is checked from block 500 on, and rewards can be spent after 100.
    node.call({"generatetoaddress", "500", address});

    pool::Settings settings{.timeout = 24h,
                            .coinbase_address = "nonsense",
                            .coinbase_signature = "lodeminer",
                            .block_directory = blocks.path()};
    EXPECT_EQ((Rig{{node.as_pool()}, settings}.outcome()), pool::Outcome::refused);

    settings.coinbase_address = address;
    // Groestlcoin's merkle root is another, which the node sees as soon as a block is proposed.
    Rig wrong_coin{{node.as_pool("groestl")}, settings};
    EXPECT_EQ(wrong_coin.outcome(), pool::Outcome::refused);
    EXPECT_THAT(wrong_coin.log(), testing::HasSubstr("it would refuse our blocks (bad-txnmrklroot)"));

    Rig rig{{node.as_pool()}, settings};
    const Json plain = mine(rig, node, 501, 1);
    EXPECT_EQ(plain["tx"][0]["vout"][0]["scriptPubKey"]["addresses"][0], address);

    for (unsigned i = 0; i < 4; ++i) node.call({"sendtoaddress", address, "1"});
    // Somebody else's empty block makes the node build a new template, which the long poll brings.
    node.call({"generateblock", address, "[]"});
    const Json with_witnesses = mine(rig, node, 503, 5);
    EXPECT_NE(with_witnesses["tx"][1]["txid"], with_witnesses["tx"][1]["hash"]);

    wait_until([&] { return peer.call({"getbestblockhash"}) == with_witnesses["hash"].string(); },
               "agreement");
    EXPECT_EQ(rig.status().shares.accepted, 2U);
    EXPECT_EQ(rig.count_in_log("reject reason"), rig.count_in_log("reject reason: high-hash"));
    EXPECT_EQ(rig.count_in_log("Cannot mine"), 0U) << rig.log();

    // A block with witnesses also passes as a proposal, and a rig's first job waits for that.
    node.call({"sendtoaddress", address, "1"});
    node.call({"generateblock", address, "[]"});
    Rig latecomer{{node.as_pool()}, settings};
    mine(latecomer, node, 505, 2);
}

}  // namespace
}  // namespace lodeminer::test
