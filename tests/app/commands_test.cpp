#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "lodeminer/hex.hpp"
#include "program.hpp"
#include "tests/algos/vectors.hpp"

// The program without a pool.
namespace lodeminer::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

const Environment no_driver{{"LODEMINER_PRETEND_DRIVER", "0"}};
const Environment three_gpus{{"LODEMINER_PRETEND_GPUS", "3"}};

std::string header_options(std::string_view algorithm, std::string_view action, const Puzzle& puzzle,
                           const Scratch& scratch) {
    std::string options = fmt::format("-a {} {} {}", algorithm, action, to_hex(puzzle.header.bytes()));
    if (!puzzle.transactions) return options;
    std::string lines;
    for (const Bytes& transaction : *puzzle.transactions) lines += to_hex(transaction) + "\r\n";
    return options + " --txs " + scratch.write("txs", lines);
}

TEST(Hash, PrintsTheDigestAloneWithoutAGpu) {
    const Scratch scratch;
    for (const std::string_view name : {"skein", "phi2", "zr5"}) {
        const std::vector<DigestVector> vectors = digest_vectors(*find_algorithm(name));
        for (const DigestVector& vector : {vectors.front(), vectors.back()}) {
            Program program{header_options(name, "--hash", vector.puzzle, scratch), no_driver};
            EXPECT_EQ(program.exit_code(), 0);
            EXPECT_EQ(program.output(), vector.answer.digest.display_hex() + '\n');
            EXPECT_EQ(program.errors(), "");
        }
    }
}

TEST(Hash, SaysWhenTransactionsAreMissingOrDoNotFit) {
    const Scratch scratch;
    Puzzle flagged{Header{}.with_version(0x8000)};
    Program missing{header_options("zr5", "--hash", flagged, scratch)};
    EXPECT_EQ(missing.exit_code(), 1);
    EXPECT_THAT(missing.errors(), HasSubstr("--txs FILE"));

    flagged.transactions = std::make_shared<Transactions>(16'000, Bytes(60));
    Program unfit{header_options("zr5", "--hash", flagged, scratch)};
    EXPECT_EQ(unfit.exit_code(), 0);
    EXPECT_THAT(unfit.errors(),
                ContainsRegex("the 16000 transactions in .* do not give the header's merkle root"));
}

void expect_scan(std::string_view algorithm, const ScanVector& vector, const std::string& devices) {
    const u64 middle = vector.borderline_nonce;
    const NonceRange nonces{std::max(vector.nonces.begin + 800, middle) - 800,
                            std::min(vector.nonces.end, middle + 800)};
    std::string expected;
    for (const auto& [header, digest] : vector.solutions) {
        if (!nonces.contains(header.nonce())) continue;
        expected += fmt::format("{{\"nonce\":{},\"header\":\"{}\",\"digest\":\"{}\"}}\n", header.nonce(),
                                to_hex(header.bytes()), digest.display_hex());
    }
    const Scratch scratch;
    Program program{
        fmt::format("{} --watchdog 0 --target {} --nonces {}-{:#x} {}",
                    header_options(algorithm, "--scan", vector.puzzle, scratch),
                    vector.puzzle.target.limit.display_hex(), nonces.begin, nonces.end - 1, devices),
        three_gpus};
    EXPECT_EQ(program.exit_code(), 0) << program.errors();
    EXPECT_EQ(program.output(), expected);
}

TEST(Scan, GivesTheKnownSolutionsOnGpusAndOnTheCpu) {
    for (const std::string_view name : {"skein", "zr5"}) {
        for (const ScanVector& vector : scan_vectors(*find_algorithm(name))) {
            expect_scan(name, vector, "--shared-memory-limit 64");
            expect_scan(name, vector, "--cpu -t 3");
        }
    }
}

TEST(Scan, UsesTheHeadersOwnTargetAndEndsOnCtrlC) {
    Bytes header(Header::plain_size);
    store_le<u32>(header, Header::bits_offset, 0x1f0fffff);
    Program program{"-a skein --watchdog 0 --scan " + to_hex(header)};
    ASSERT_TRUE(program.prints("\"digest\":\"000", 3));
    program.send(SIGINT);
    EXPECT_EQ(program.exit_code(), 7);
    EXPECT_EQ(program.count("\"digest\":\"000"), program.count("\n"));
}

TEST(Benchmark, PrintsJsonWithPowerWhereItIsKnown) {
    Program program{"--benchmark -a skein --time-limit 1 --json --watchdog 0",
                    {{"LODEMINER_PRETEND_GPUS", "2"}, {"LD_LIBRARY_PATH", LODEMINER_FAKE_NVML_DIR}}};
    ASSERT_EQ(program.exit_code(), 0) << program.errors();
    const Json result = Json::parse(program.output())["results"][0];
    const Json known = result["devices"][0];
    EXPECT_EQ(result["algorithm"], Json{"skein"});
    EXPECT_NEAR(known["hashes_per_second"].number(), known["hashes"].number() / known["seconds"].number(), 1);
    EXPECT_GT(known["watts"].number(), 0);
    EXPECT_TRUE(result["devices"][1]["watts"].is_null());
    EXPECT_TRUE(result["watts"].is_null());
}

TEST(Benchmark, EndsInATableWithARowForEachVariant) {
    Program program{"--benchmark -a phi2 --time-limit 1 --cpu -t 1"};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_THAT(program.output(),
                ContainsRegex("\nphi2 +[0-9.]+ k?H/s .*\nphi2 \\(144-byte header\\) +[0-9.]+ k?H/s"));
    EXPECT_THAT(program.errors(), testing::MatchesRegex("[0-9]+\n"));
}

TEST(Benchmark, AFaultyCardFailsAndPostsNoRate) {
    for (const char* fault : {"wrong cudaStreamSynchronize 0 0", "wrong cudaStreamSynchronize 0 20",
                              "blind cudaStreamSynchronize 0 20", "error cudaStreamSynchronize 0 20",
                              "hang cudaStreamSynchronize 0 20"}) {
        Program program{"--benchmark -a skein --watchdog 1 --max-log-rate 99",
                        {{"LODEMINER_PRETEND_FAULT", fault}}};
        EXPECT_EQ(program.exit_code(), 5) << fault;
        EXPECT_EQ(program.count("H/s"), 0U) << program.output();
    }
}

TEST(CudaSchedule, ReachesTheCardAndSleepsByDefault) {
    const auto exit_code_with = [](const std::string& option, const char* accepted) {
        Program program{"--self-test -a skein --time-limit 1 --watchdog 120 " + option,
                        {{"LODEMINER_PRETEND_SCHEDULE", accepted}}};
        return program.exit_code();
    };
    EXPECT_EQ(exit_code_with("", "4"), 0);
    EXPECT_EQ(exit_code_with("--cuda-schedule 4", "4"), 0);
    EXPECT_EQ(exit_code_with("--cuda-schedule 1", "1"), 0);
    EXPECT_EQ(exit_code_with("--cuda-schedule 1", "4"), 5);
    EXPECT_EQ(exit_code_with("--cuda-schedule 3", "3"), 1);
}

TEST(SelfTest, PassesSoundCardsAndNamesAFaultyOne) {
    Program sound{"--self-test -a phi --time-limit 1 -d 0,2 --watchdog 120", three_gpus};
    Environment faulty_rig = three_gpus;
    faulty_rig["LODEMINER_PRETEND_FAULT"] = "blind cudaStreamSynchronize 1 0";
    Program faulty{"--self-test -a skein --time-limit 1 --watchdog 0", faulty_rig};
    EXPECT_EQ(sound.exit_code(), 0);
    EXPECT_EQ(sound.count("phi passed"), 2U);
    EXPECT_EQ(faulty.exit_code(), 5);
    EXPECT_THAT(faulty.output(), ContainsRegex("GPU #1 \\(.*0000:02:00.0.*skein FAILED.*FAILED on 1 of 3"));
}

TEST(Watchdog, AHungCardEndsASelfTestOrAScan) {
    for (const std::string& action :
         {std::string{"--self-test"},
          "--scan " + to_hex(Bytes(80)) + " --target " + std::string(63, '0') + '1'}) {
        Program program{"-a skein --watchdog 1 " + action,
                        {{"LODEMINER_PRETEND_FAULT", "hang cudaStreamSynchronize 0 2"}}};
        EXPECT_EQ(program.exit_code(), 5) << action;
        EXPECT_THAT(program.errors(), ContainsRegex("GPU #0 \\(.*0000:01:00.0.* failed: hung"));
    }
}

TEST(Listings, ExitWithZero) {
    for (const auto& [options, text] : {std::pair{"-n", "GPU #2: SM 9.0 "},
                                        {"-V", "lodeminer v"},
                                        {"--help -c missing", "Usage:"},
                                        {"--list-algos", "phi1612"},
                                        {"--check-config -a zr5 -o a:1", "\"algo\": \"zr5\""}}) {
        Program program{options, three_gpus};
        EXPECT_EQ(program.exit_code(), 0);
        EXPECT_TRUE(program.prints(text));
    }
}

}  // namespace
}  // namespace lodeminer::test
