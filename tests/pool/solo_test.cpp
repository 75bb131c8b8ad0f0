#include "algos/common/family.hpp"
#include "lodeminer/hex.hpp"
#include "tests/pool/solo_fixture.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Solo, BuildsTheBlockAndSavesIt) {
    settings.coinbase_signature = "hi";
    const Json block =
        with(with(block_template(1234567), "workid", "w1"), "default_witness_commitment", "6a24aa");
    const Share share =
        share_of(start(with(block, "coinbaseaux", Json::object({{"flags", "0161"}}))), 7, 0x0201);
    rig->post(share);
    HttpCall call = node.next("submitblock");
    const std::string hex = call.body["params"][0].string();
    EXPECT_EQ(call.body["params"][1], Json::object({{"workid", "w1"}}));
    rig->wait_for_log("saved as");
    EXPECT_EQ(read_file(std::filesystem::directory_iterator{settings.block_directory}->path()), hex + '\n');

    EXPECT_THAT(hex, testing::MatchesRegex("0206002086d6120{58}.{64}e8fa386bffff001d07000000"  // header
                                           "03"                                                // transactions
                                           "01000000010{64}ffffffff"     // the coinbase's input
                                           "170387d6120161"              // its script: height, flags,
                                           "106869.{16}010200000000"     // signature, salt, extranonce2
                                           "ffffffff02"                  // outputs
                                           "00f2052a01000000040014abcd"  // reward
                                           "0{16}036a24aa"               // commitment
                                           "00000000"                    // lock time
                                           "01000000110100000022"));
    const Digest coinbase = sha256_twice(from_hex(hex.substr(162, hex.size() - 162 - 20)));
    const Digest last = Digest::from_display_hex(std::string(64, '2'));
    const auto sha256_parent = hash_of_both<sha256_twice>;
    const Digest root = sha256_parent(sha256_parent(coinbase, Digest::from_display_hex(std::string(64, '1'))),
                                      sha256_parent(last, last));
    EXPECT_EQ(hex.substr(72, 64), to_hex(root.bytes));

    call.reply(nullptr);
    rig->wait_for_log("(yay!!!) solved: 1");
    node.next("getblocktemplate").reply(block_template(1234568));
    EXPECT_EQ(facts_of(rig->next_job()).height, 1234568U);
    rig->post(share);
    EXPECT_EQ(rig->status().shares.stale, 1U);
}

TEST_F(Solo, LongPollsWithTheAlgorithmAndKeepsWorkOnTheSameBlock) {
    const JobPointer first = start(with(block_template(), "longpollid", "id 1"));
    HttpCall poll = node.next("id 1");
    EXPECT_EQ(poll.body["params"][0]["rules"], Json::array({"segwit"}));
    EXPECT_EQ(poll.body["params"][1], "skein");
    poll.reply(with(block_template(), "longpollid", "id 2"));
    EXPECT_NE(rig->next_job()->search_space(), first->search_space());
    rig->post(share_of(first));
    node.next("submitblock").reply("inconclusive");

    rig->pass_time(1s);
    node.next("id 2").reply(with(block_template(), "submitold", false));
    rig->next_job();
    rig->post(share_of(first));
    EXPECT_EQ(rig->status().shares.stale, 1U);
}

TEST_F(Solo, AsksAgainWithoutTheAlgorithmIfTheNodeHasOnlyOne) {
    connect();
    validate_address();
    node.next(R"("skein")").fail(-1, "getblocktemplate ( TemplateRequest )");
    node.next("getmininginfo").reply(Json::object({{"blocks", 999}}));
    HttpCall call = node.next("getblocktemplate");
    EXPECT_EQ(call.body["params"].items().size(), 1U);
    call.reply(with(block_template(), "version", 2));
    EXPECT_EQ(rig->next_job()->puzzle(0).header.version(), 2U);
}

TEST_F(Solo, RefusesANodeThatIsSetToAnotherAlgorithm) {
    const auto meet_node_set_to = [&](const char* algorithm) {
        connect();
        validate_address();
        // As Myriad's node, which has several algorithms but cannot be asked for one.
        if (pool.conventions.on_node) node.next("getblocktemplate").fail(-1, "usage");
        node.next("getmininginfo").reply(Json::object({{"pow_algo", algorithm}}));
    };
    pool = pool_at(node.url(), "groestl");
    for (const char* algorithm : {"scrypt", "groestl"}) {
        meet_node_set_to(algorithm);
        expect_refusal("for what it calls groestl, use -a myr-gr");
    }
    pool = pool_at(node.url(), "myr-gr");
    meet_node_set_to("sha256d");
    expect_refusal("it serves another algorithm, sha256d");
    meet_node_set_to("Groestl");
    node.next("getblocktemplate").reply(block_template());
    EXPECT_EQ(facts_of(rig->next_job()).height, 1000U);
}

TEST_F(Solo, WaitsForANodeThatIsNotReady) {
    connect();
    validate_address();
    node.next("getblocktemplate").fail(-10, "still syncing");
    rig->wait_for_log("getblocktemplate: still syncing");
    rig->pass_time(1s);
    validate_address();
    node.next("getblocktemplate").reply(block_template());
    EXPECT_EQ(facts_of(rig->next_job()).height, 1000U);
}

TEST_F(Solo, ReadsTheCookieAfreshAndNeverShowsIt) {
    settings.protocol_dump = true;
    pool.cookie_file = directory.path() / ".cookie";
    connect().wait_for_log("is the node running?");
    directory.write(".cookie", "__cookie__:first");
    rig->pass_time(1s);
    node.next("validateaddress").respond(401, "not first");
    rig->wait_for_log("authentication failed");

    directory.write(".cookie", "__cookie__:second\r\n");
    rig->pass_time(2s);
    EXPECT_EQ(node.next("validateaddress").headers["authorization"], "Basic X19jb29raWVfXzpzZWNvbmQ=");
    EXPECT_THAT(rig->log(), Not(HasSubstr("first")));
}

TEST_F(Solo, RefusesAnAddressThatTheNodeDoesNotVouchFor) {
    connect();
    node.next("validateaddress").reply(Json::object({{"isvalid", false}}));
    expect_refusal("it calls the address my address invalid");
    connect();
    node.next("validateaddress").reply(Json::object({{"isvalid", true}}));
    expect_refusal("does not say which script");
}

TEST_F(Solo, RefusesATemplateThatItCannotHonour) {
    const std::vector<std::tuple<std::string, std::string, std::string>> cases{
        {"version", "536870914", "is for another algorithm than skein"},
        {"rules", R"(["!segwit","!novel"])", "the rule novel"},
        {"masternode", R"({"payee":"L1","amount":5})", "masternode"},
        {"superblock", R"([{"amount":5}])", "superblock"},
        {"mweb", R"("00")", "mweb"},
    };
    for (const auto& [key, value, cause] : cases) {
        offer(with(block_template(), key, Json::parse(value)));
        expect_refusal(cause);
    }
    pool = pool_at(node.url(), "phi");
    offer(with(block_template(), "pow_algo", "scrypt"));
    expect_refusal("another algorithm, scrypt");
    EXPECT_NE(start(with(block_template(), "masternode", Json::parse(R"({"payee":"","amount":0})"))),
              nullptr);
}

TEST_F(Solo, SitsOutABlockThatItCannotHonour) {
    start();
    rig->pass_time(10s);
    node.next("getblocktemplate").reply(with(block_template(1001), "superblock", Json::array({1})));
    rig->wait_for_log("No live work");
    rig->pass_time(1s);
    validate_address();
    node.next("getblocktemplate").reply(block_template(1002));
    EXPECT_EQ(facts_of(rig->next_job()).height, 1002U);
}

TEST_F(Solo, EachMalformedTemplateCostsOneLogLine) {
    start();
    const Json transaction = block_template()["transactions"][0];
    std::vector<Json> templates{
        nullptr, with(block_template(), "coinbaseaux", Json::object({{"flags", std::string(200, '0')}}))};
    for (const char* key : {"version", "previousblockhash", "transactions", "coinbasevalue", "target",
                            "curtime", "bits", "height"}) {
        for (const Json& value : {Json{}, Json{-1}, Json{"abc"}})
            templates.push_back(with(block_template(), key, value));
    }
    for (const char* key : {"data", "txid", "hash"}) {
        templates.push_back(
            with(block_template(), "transactions", Json::array({with(transaction, key, "00")})));
    }
    // A witness, but no commitment to it.
    templates.push_back(with(block_template(), "transactions",
                             Json::array({with(transaction, "hash", std::string(64, '3'))})));

    std::size_t count = 0;
    for (const Json& bad : templates) {
        rig->pass_time(10s);
        node.next("getblocktemplate").reply(bad);
        rig->wait_for_log("Fetching work failed", ++count);
        rig->pass_time(1s);
        node.next("getblocktemplate").reply(block_template());
        rig->next_job();
    }
    EXPECT_EQ(rig->count_in_log("\n"), 2 + templates.size()) << rig->log();
}

TEST_F(Solo, TakesATemplateWithOddFieldsThatDecideNothing) {
    connect();
    validate_address();
    const Json block = with(with(with(block_template(), "coinbaseaux", Json::array({})), "rules", nullptr),
                            "height", "1000");
    node.next("getblocktemplate")
        .respond(200, R"({"result":{"sizelimit":18446744073709551615,)" + block.dump().substr(1) + "}");
    EXPECT_EQ(facts_of(rig->next_job()).height, 1000U);
}

TEST_F(Solo, PaysANewAddressAsSoonAsItIsLoaded) {
    start();
    settings.coinbase_address = "corrected";
    rig->client().reload(settings, {pool});
    node.next("corrected").reply(Json::object({{"isvalid", true}, {"scriptPubKey", "0014feed"}}));
    node.next("getblocktemplate").reply(block_template());
    rig->post(share_of(rig->next_job()));
    EXPECT_THAT(node.next("submitblock").body["params"][0].string(), HasSubstr("040014feed"));
}

TEST_F(Solo, TakesATemplateOfVeryManyTransactions) {
    const std::vector<Json> transactions(0x10000, block_template()["transactions"][0]);
    const JobPointer job = start(with(block_template(), "transactions", Json::array(transactions)));
    rig->post(share_of(job));
    EXPECT_EQ(node.next("submitblock").body["params"][0].string().substr(160, 10), "fe01000100");
}

TEST_F(Solo, SetsZr5sFlagWhereTheRewardCountsOnIt) {
    pool = pool_at(node.url(), "zr5");
    const Puzzle puzzle = start(with(with(block_template(), "version", 1), "usepok", true))->puzzle(3);
    EXPECT_EQ(puzzle.header.version(), 0x8001U);
    ASSERT_EQ(puzzle.transactions->size(), 3U);
    EXPECT_THAT(to_hex(puzzle.transactions->front()), HasSubstr("030000000000ffffffff"));
}

}  // namespace
}  // namespace lodeminer::test
