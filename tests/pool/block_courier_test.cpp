#include "pool/limits.hpp"
#include "tests/pool/solo_fixture.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;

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

}  // namespace
}  // namespace lodeminer::test
