#pragma once

#include <gmock/gmock.h>

#include "tests/pool/support/scripts.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {

// A client that mines solo on a scripted node, once the test connects it.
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
        if (!pool.conventions.on_node) node.next("getmininginfo").fail(-32601, "Method not found");
        node.next("getblocktemplate").reply(block);
    }

    JobPointer start(const Json& block = block_template()) {
        offer(block);
        return rig->next_job();
    }

    void expect_refusal(std::string_view cause) {
        EXPECT_EQ(rig->outcome(), pool::Outcome::refused);
        EXPECT_THAT(rig->log(), testing::HasSubstr(std::string{cause}));
        EXPECT_EQ(rig->jobs_waiting(), 0U);
    }

    HttpScript node;
    TemporaryDirectory directory;
    pool::PoolSettings pool = pool_at(node.url());
    pool::Settings settings{.coinbase_address = "my address", .block_directory = directory.path() / "blocks"};
    std::optional<Rig> rig;
};

}  // namespace lodeminer::test
