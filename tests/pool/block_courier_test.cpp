#include <sys/resource.h>

#include <csignal>

#include "pool/limits.hpp"
#include "tests/pool/solo_fixture.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;

struct TwoNodes : Solo {
    // Returns the first node's submitblock.
    HttpCall find_block() {
        rig.emplace(std::vector{pool, pool_at(spare.url())}, settings);
        validate_address();
        node.next("getblocktemplate").reply(block_template());
        rig->post(share_of(rig->next_job()));
        return node.next("submitblock");
    }

    HttpScript spare;
};

TEST_F(Solo, ABlockIsSentUntilTheNodeAnswersThoughTheSessionEnds) {
    const JobPointer job = start();
    rig->post(share_of(job, 1));
    rig->post(share_of(job, 2));
    const Json first = node.next("submitblock").body;
    rig->wait_for_log("has not taken our block yet");
    EXPECT_EQ(rig->status().shares.stale, 1U) << "the second would only compete with the first";

    rig->pass_time(10s);
    for (unsigned count = 1; count <= 3; ++count) {
        node.next("submitblock").fail(-28, "Loading block index...");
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

TEST_F(Solo, ABlockIsOfferedAgainWithinASecondIfTheCallHangsOrFails) {
    const JobPointer job = start();
    rig->post(share_of(job));
    const HttpCall hanging = node.next("submitblock");
    rig->pass_time(1s);
    node.next("submitblock").fail(-32603, "Internal error");
    rig->pass_time(1s);
    node.next("submitblock").reply("prev-blk-not-found");
    rig->pass_time(1s);
    node.next("submitblock").reply(nullptr);
    rig->wait_for_log("accepted: 1/1");
    EXPECT_THAT(rig->log(), HasSubstr("has not taken our block yet: no answer to submitblock"));
}

TEST_F(Solo, ANodeThatTakesALaterBlockIsForgivenAnEarlierOne) {
    const JobPointer job = start();
    rig->post(share_of(job));
    node.next("submitblock").fail(-25, "cannot");
    rig->wait_for_log("has not taken our block yet");
    rig->pass_time(15s);
    node.next("submitblock").fail(-25, "cannot");
    node.next("getblocktemplate").reply(block_template(1001));
    rig->post(share_of(rig->next_job()));
    EXPECT_EQ(rig->status().trouble, "our block is not taken: cannot");
    // A block starts with its version and its parent.
    node.next("02060020e803").reply(nullptr);
    rig->wait_for_log("(yay!!!)");
    EXPECT_EQ(rig->status().trouble, "");
}

TEST_F(Solo, ABlockFoundAsTheNodeGoesAwayIsStillSent) {
    const JobPointer job = start();
    rig->pass_time(10s);
    node.next("getblocktemplate").fail(-32601, "Method not found");
    rig->wait_for_log("No live work");
    rig->post(share_of(job));
    node.next("submitblock").reply(nullptr);
    rig->wait_for_log("(yay!!!)");
}

TEST_F(Solo, ANodeThatComesBackOnTheOldTipGetsTheBlockAgainEvenWithoutADisk) {
    settings.block_directory = directory.write("a file", "");
    const JobPointer job = start();
    rig->post(share_of(job));
    HttpCall first = node.next("submitblock");
    first.reply(nullptr);
    node.next("getblocktemplate").reply(block_template(1001));
    rig->next_job();

    rig->pass_time(10s);
    node.next("getblocktemplate").reply(block_template(1000));
    HttpCall again = node.next("submitblock");
    EXPECT_EQ(again.body, first.body);
    again.reply(nullptr);
    rig->wait_for_log("has accepted our block");
    EXPECT_EQ(rig->status().shares.accepted, 1U);

    for (int refresh = 0; refresh < 5; ++refresh) {
        rig->next_job();
        node.next("getblocktemplate").reply(block_template(1000));
        rig->pass_time(10s);
    }
    EXPECT_EQ(rig->count_in_log("lacks block"), 1U);
}

TEST_F(Solo, ABlockThatWasNeverAnsweredIsSentAfterARestart) {
    const JobPointer job = start();
    rig->post(share_of(job));
    const Json unanswered = node.next("submitblock").body;

    start();
    HttpCall again = node.next("submitblock");
    EXPECT_EQ(again.body, unanswered);
    again.reply(nullptr);
    rig->wait_for_log("has accepted our block");
    node.next("getblocktemplate").reply(block_template(1001));
    EXPECT_EQ(facts_of(rig->next_job()).height, 1001U);
    EXPECT_EQ(rig->count_in_log("lacks block"), 1U);
}

TEST_F(TwoNodes, TheSpareIsNotTroubledWhenTheFirstAnswers) {
    find_block().reply(nullptr);
    node.next("getblocktemplate").reply(block_template(1001));
    rig->next_job();
    rig->pass_time(5s);
    EXPECT_FALSE(spare.port().has_caller());
}

TEST_F(TwoNodes, ANodeThatForbidsBlocksLosesTheCardsUntilItTakesOneAgain) {
    settings.block_directory = directory.write("a file", "");
    HttpCall forbidden = find_block();
    forbidden.respond(403, "");
    rig->wait_for_log("has not taken our block yet: authentication failed (HTTP status 403)");
    rig->pass_time(1s);
    node.next("submitblock").respond(403, "");
    HttpCall passed_on = spare.next("submitblock");
    EXPECT_EQ(passed_on.body, forbidden.body);
    passed_on.reply(nullptr);
    rig->wait_for_log("(yay!!!) solved: 1");

    rig->pass_time(14s);
    node.next("getblocktemplate").reply(block_template());
    spare.next("validateaddress").reply(Json::object({{"isvalid", true}, {"scriptPubKey", "0014abcd"}}));
    spare.next("getblocktemplate").reply(block_template(1001));
    rig->wait_for_log("Switch to HTTP pool 1");
    EXPECT_THAT(rig->status(0).trouble, HasSubstr("our block is not taken: authentication failed"));

    for (int minute = 0; minute < 2; ++minute) {
        rig->pass_time(60s);
        EXPECT_EQ(rig->status(1).state, PoolState::mining);
        HttpCall probe = node.next("submitblock");
        minute == 0 ? probe.respond(403, "") : probe.reply("duplicate");
    }
    validate_address();
    node.next("getblocktemplate").reply(block_template(1001));
    rig->wait_for_log("Switch to HTTP pool 0");
    EXPECT_EQ(rig->status(0).trouble, "");
}

TEST_F(TwoNodes, ASpareOnAnotherChainCannotEndTheDelivery) {
    find_block().fail(-32603, "Internal error");
    rig->pass_time(1s);
    spare.next("submitblock").reply("high-hash");
    rig->wait_for_log("has not taken our block: high-hash");
    node.next("submitblock").reply(nullptr);
    rig->wait_for_log("accepted: 1/1");
}

TEST_F(TwoNodes, OffersToTheSpareEndWhenTheChainMovesOn) {
    find_block().fail(-32603, "Internal error");
    rig->pass_time(10s);
    HttpCall hanging = spare.next("submitblock");
    node.next("getblocktemplate").reply(block_template(1001));
    EXPECT_EQ(hanging.peer.read_to_end(), "");
    rig->pass_time(2s);
    EXPECT_FALSE(spare.port().has_caller());
}

TEST_F(Solo, ASavedBlockIsSentOnlyWhereItFitsAndHoldsNoOtherBack) {
    const JobPointer job = start();
    rig->post(share_of(job));
    HttpCall refused = node.next("submitblock");
    refused.reply("high-hash");
    rig->wait_for_log("booooo");
    rig->wait_for_log("saved as");
    std::filesystem::create_directory(settings.block_directory / "1000-folder.hex");
    directory.write("blocks/1000-empty.hex", "");
    directory.write("blocks/1000-notes.hex", std::string(200, '\xff'));
    directory.write("blocks/1000-truncated.hex", refused.body["params"][0].string().substr(0, 200));

    start(with(block_template(), "previousblockhash", std::string(64, '7')));
    EXPECT_EQ(rig->count_in_log("block"), 1U) << "another chain is at the same height\n" << rig->log();

    const JobPointer fresh = start();
    HttpCall saved = node.next("submitblock");
    EXPECT_EQ(saved.body, refused.body);
    rig->post(share_of(fresh, 2));
    EXPECT_NE(node.next("submitblock").body, saved.body);
    saved.reply("high-hash");
    rig->wait_for_log("has not taken our block: high-hash");
    EXPECT_EQ(rig->status().shares.rejected, 0U);
}

TEST_F(Solo, AnUnwritableFolderIsReportedAtTheStartAndKeepsNoBlockBack) {
    settings.block_directory = directory.write("a file", "");
    const JobPointer job = start();
    EXPECT_THAT(rig->log(), HasSubstr("Cannot save blocks in"));
    rig->post(share_of(job));
    node.next("submitblock").reply("bad-cb-amount");
    rig->wait_for_log("reject reason: bad-cb-amount");
    rig->wait_for_log("cannot save it");
}

TEST_F(Solo, AWriteThatIsCutShortLeavesNoFile) {
    const JobPointer job = start();
    EXPECT_FALSE(std::filesystem::exists(settings.block_directory));
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{200, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    rig->post(share_of(job));
    node.next("submitblock").reply(nullptr);
    rig->wait_for_log("cannot save it");
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_TRUE(std::filesystem::is_empty(settings.block_directory));
}

TEST_F(Solo, TheMinerStopsWhenItsOnlyNodeRefusesBlockAfterBlock) {
    JobPointer job = start();
    for (unsigned count = 1; count <= pool::limits::refused_blocks; ++count) {
        rig->post(share_of(job, count));
        node.next("submitblock").reply("high-hash");
        rig->wait_for_log("booooo", count);
        if (count % 10 != 0) continue;
        rig->wait_for_log("does not pay: every share is rejected: high-hash", count / 10);
        rig->pass_time(30s);
        validate_address();
        node.next("getblocktemplate").reply(block_template());
        job = rig->next_job();
    }
    expect_refusal("it refused 32 blocks in a row");
}

}  // namespace
}  // namespace lodeminer::test
