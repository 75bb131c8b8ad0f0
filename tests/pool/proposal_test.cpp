#include "tests/pool/solo_fixture.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;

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
    rig->post(share_of(job, 0));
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

}  // namespace
}  // namespace lodeminer::test
