#include <gmock/gmock.h>

#include "algos/merkle_hashes.hpp"
#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"
#include "tests/pool/support/scripts.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Solo : testing::Test {
    Rig& connect() { return rig.emplace(std::vector{pool}, settings); }

    void validate_address() {
        HttpCall call = node.next("validateaddress");
        EXPECT_EQ(call.body["params"], Json::array({"my address"}));
        call.reply(Json::object({{"isvalid", true}, {"scriptPubKey", "0014abcd"}}));
    }

    void offer(const Json& block) {
        connect();
        validate_address();
        if (!pool.conventions.digibyte) node.next("getmininginfo").fail(-32601, "Method not found");
        node.next("getblocktemplate").reply(block);
    }

    JobPointer start(const Json& block = block_template()) {
        offer(block);
        return rig->next_job();
    }

    void expect_refusal(std::string_view cause) {
        EXPECT_EQ(rig->outcome(), pool::Outcome::refused);
        EXPECT_THAT(rig->log(), HasSubstr(std::string{cause}));
        EXPECT_EQ(rig->jobs_waiting(), 0U);
    }

    HttpScript node;
    TemporaryDirectory directory;
    pool::PoolSettings pool = pool_at(node.url());
    pool::Settings settings{.coinbase_address = "my address", .block_directory = directory.path() / "blocks"};
    std::optional<Rig> rig;
};

TEST_F(Solo, BuildsTheBlockAndSavesItBeforeSendingIt) {
    settings.coinbase_signature = "hi";
    const Json block =
        with(with(block_template(1234567), "workid", "w1"), "default_witness_commitment", "6a24aa");
    const Share share =
        share_of(start(with(block, "coinbaseaux", Json::object({{"flags", "0161"}}))), 7, 0x0201);
    rig->client().post(share);
    HttpCall call = node.next("submitblock");
    const std::string hex = call.body["params"][0].string();
    EXPECT_EQ(call.body["params"][1], Json::object({{"workid", "w1"}}));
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
    const Digest root = sha256_parent(sha256_parent(coinbase, Digest::from_display_hex(std::string(64, '1'))),
                                      sha256_parent(last, last));
    EXPECT_EQ(hex.substr(72, 64), to_hex(root.bytes));

    call.reply(nullptr);
    rig->wait_for_log("(yay!!!) solved: 1");
    node.next("getblocktemplate").reply(block_template(1234568));
    EXPECT_EQ(facts_of(rig->next_job()).height, 1234568U);
    rig->client().post(share);
    EXPECT_EQ(rig->status().shares.stale, 1U);
}

TEST_F(Solo, ABlockIsSentUntilTheNodeAnswersThoughTheSessionEnds) {
    const JobPointer job = start();
    rig->client().post(share_of(job, 1));
    rig->client().post(share_of(job, 2));
    const Json first = node.next("submitblock").body;
    rig->wait_for_log("it will be sent until it does");
    EXPECT_EQ(rig->status().shares.stale, 1U) << "the second would only compete with the first";

    rig->pass_time(10s);
    node.next("submitblock").fail(-28, "Loading block index...");
    for (unsigned count = 1; count <= 3; ++count) {
        node.next("getblocktemplate").fail(-28, "Loading block index...");
        rig->wait_for_log("Loading block index...", count);
        rig->pass_time(1s);
    }
    EXPECT_FALSE(rig->has_work());
    HttpCall again = node.next("submitblock");
    EXPECT_EQ(again.body, first);
    again.reply("duplicate");
    rig->wait_for_log("(yay!!!)");
}

TEST_F(Solo, ABlockThatWasNeverAnsweredIsSentAfterARestart) {
    const JobPointer job = start();
    rig->client().post(share_of(job));
    const Json unanswered = node.next("submitblock").body;

    start();
    HttpCall again = node.next("submitblock");
    EXPECT_EQ(again.body, unanswered);
    again.reply(nullptr);
    rig->wait_for_log("The node has accepted the saved block");
    node.next("getblocktemplate").reply(block_template(1001));
    EXPECT_EQ(facts_of(rig->next_job()).height, 1001U);
    EXPECT_EQ(rig->count_in_log("The node lacks block"), 1U);
}

TEST_F(Solo, ABlockThatOneNodeNeverAnsweredGoesToTheNext) {
    HttpScript spare;
    rig.emplace(std::vector{pool, pool_at(spare.url())}, settings);
    validate_address();
    node.next("getblocktemplate").reply(block_template());
    const JobPointer job = rig->next_job();
    rig->client().post(share_of(job));
    const Json unanswered = node.next("submitblock").body;

    rig->client().switch_pool(1);
    spare.next("validateaddress").reply(Json::object({{"isvalid", true}, {"scriptPubKey", "0014abcd"}}));
    spare.next("getblocktemplate").reply(block_template());
    EXPECT_EQ(spare.next("submitblock").body, unanswered);
}

TEST_F(Solo, ASavedBlockIsSentOnlyWhereItFitsAndHoldsNoOtherBack) {
    const JobPointer job = start();
    rig->client().post(share_of(job));
    node.next("submitblock").reply("high-hash");
    rig->wait_for_log("booooo");
    std::filesystem::create_directory(settings.block_directory / "1000-folder.hex");
    directory.write("blocks/1000-empty.hex", "");
    directory.write("blocks/1000-notes.hex", std::string(200, '\xff'));

    start(with(block_template(), "previousblockhash", std::string(64, '7')));
    EXPECT_EQ(rig->count_in_log("block"), 1U) << "another chain is at the same height\n" << rig->log();

    const JobPointer fresh = start();
    HttpCall saved = node.next("submitblock");
    rig->client().post(share_of(fresh, 2));
    EXPECT_NE(node.next("submitblock").body, saved.body);
    saved.reply("high-hash");
    rig->wait_for_log("has not taken the saved block: high-hash");
    EXPECT_EQ(rig->status().shares.rejected, 0U);
}

TEST_F(Solo, ABlockThatCannotBeSavedIsStillSent) {
    settings.block_directory = directory.write("a file", "");
    const JobPointer job = start();
    rig->client().post(share_of(job));
    node.next("submitblock").reply("bad-cb-amount");
    rig->wait_for_log("reject reason: bad-cb-amount");
    EXPECT_THAT(rig->log(), HasSubstr("cannot save it"));
}

TEST_F(Solo, ANodeThatRefusesBlockAfterBlockIsLeft) {
    const JobPointer job = start();
    for (unsigned count = 1; count <= pool::limits::refused_blocks; ++count) {
        rig->client().post(share_of(job, count));
        node.next("submitblock").reply("high-hash");
        rig->wait_for_log("booooo", count);
    }
    rig->wait_for_log("it refused 32 blocks in a row");
    rig->wait_for_log("No live work");
}

TEST_F(Solo, LongPollsWithTheAlgorithmAndKeepsWorkOnTheSameBlock) {
    const JobPointer first = start(with(block_template(), "longpollid", "id 1"));
    HttpCall poll = node.next("id 1");
    EXPECT_EQ(poll.body["params"][0]["rules"], Json::array({"segwit"}));
    EXPECT_EQ(poll.body["params"][1], "skein");
    poll.reply(with(block_template(), "longpollid", "id 2"));
    EXPECT_NE(rig->next_job()->search_space(), first->search_space());
    rig->client().post(share_of(first));
    node.next("submitblock").reply("inconclusive");

    rig->pass_time(1s);
    node.next("id 2").reply(with(block_template(), "submitold", false));
    rig->next_job();
    rig->client().post(share_of(first));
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
        if (pool.conventions.digibyte) node.next("getblocktemplate").fail(-1, "usage");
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

Json open_to_proposals(const Json& block) { return with(block, "capabilities", Json::array({"proposal"})); }

TEST_F(Solo, ProposesTheFirstBlockBeforeMiningIt) {
    const Json block = with(with(block_template(), "workid", "w1"), "default_witness_commitment", "6a24aa");
    offer(open_to_proposals(block));
    HttpCall proposal = node.next("proposal");
    EXPECT_EQ(proposal.body["params"][0]["workid"], "w1");
    rig->settle();
    EXPECT_EQ(rig->jobs_waiting(), 0U);
    proposal.reply(nullptr);

    const JobPointer job = rig->next_job();
    rig->client().post(share_of(job, 0));
    std::string expected = node.next("submitblock").body["params"][0].string();
    expected.insert(expected.size() - 20 - 8, "0120" + std::string(64, '0'));  // before the lock time
    expected.insert(162 + 8, "0001");                                          // after the version
    EXPECT_EQ(proposal.body["params"][0]["data"], expected);
}

TEST_F(Solo, ProposesNoWitnessWhereNoneIsAllowed) {
    const Json before_segwit =
        with(with(block_template(), "rules", Json::array({"csv"})), "default_witness_commitment", "6a24aa");
    for (const Json& block : {block_template(), before_segwit}) {
        offer(open_to_proposals(block));
        EXPECT_EQ(node.next("proposal").body["params"][0]["data"].string().substr(162, 12), "010000000100");
    }
}

TEST_F(Solo, RefusesANodeThatObjectsToTheProposal) {
    for (const Json& verdict : {Json{"bad-cb-payee"}, Json::object({{"reject-reason", "bad-cb-payee"}})}) {
        offer(open_to_proposals(block_template()));
        node.next("proposal").reply(verdict);
        expect_refusal("it would refuse our blocks (bad-cb-payee)");
    }
    offer(open_to_proposals(block_template()));
    node.next("proposal").fail(-22, "Block decode failed");
    expect_refusal("Block decode failed");
}

TEST_F(Solo, MinesWhereAProposalGetsNoVerdict) {
    const std::vector<std::function<void(HttpCall&)>> answers{
        [](HttpCall& call) { call.reply("inconclusive-not-best-prevblk"); },
        [](HttpCall& call) { call.reply("high-hash"); },
        [](HttpCall& call) { call.reply(Json::object({{"workid", "w2"}})); },
        [](HttpCall& call) { call.fail(-8, "Invalid mode"); },
        [](HttpCall& call) { call.respond(413, ""); },
        [](HttpCall& call) { call.peer.close(); },
        [&](HttpCall&) { rig->pass_time(10s); },
    };
    for (const auto& answer : answers) {
        offer(open_to_proposals(block_template()));
        HttpCall proposal = node.next("proposal");
        answer(proposal);
        EXPECT_EQ(facts_of(rig->next_job()).height, 1000U);
    }
}

TEST_F(Solo, ProposesOncePerParentWithoutWaitingAndSitsOutAnObjection) {
    const auto serve = [&](u32 height) {
        rig->pass_time(10s);
        node.next("capabilities").reply(open_to_proposals(block_template(height)));
    };
    offer(open_to_proposals(block_template(1000)));
    node.next("proposal").reply(nullptr);
    rig->next_job();
    serve(1000);
    rig->next_job();
    serve(1001);
    EXPECT_EQ(facts_of(rig->next_job()).height, 1001U);

    HttpCall second = node.next("proposal");
    EXPECT_THAT(second.body["params"][0]["data"].string(), HasSubstr("02e903")) << "height 1001";
    second.reply("bad-cb-payee");
    rig->wait_for_log("No live work");

    rig->pass_time(1s);
    validate_address();
    node.next("capabilities").reply(open_to_proposals(block_template(1002)));
    node.next("proposal").reply(nullptr);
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

TEST_F(Solo, TakesATemplateOfVeryManyTransactions) {
    const std::vector<Json> transactions(0x10000, block_template()["transactions"][0]);
    const JobPointer job = start(with(block_template(), "transactions", Json::array(transactions)));
    rig->client().post(share_of(job));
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
