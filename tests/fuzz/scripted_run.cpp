#include "tests/fuzz/scripted_run.hpp"

#include <array>
#include <utility>

#include "algos/common/algorithm.hpp"
#include "pool/failover.hpp"
#include "support/text.hpp"

namespace lodeminer::test {
namespace {

std::string_view cut(std::string_view& text, char separator) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    return piece;
}

// Each stream and each request takes its pieces from the one script.
class Wire final : public pool::Stream, public pool::HttpExchange {
public:
    explicit Wire(std::string_view& script) : script_(script) {}

    void send(std::string_view) override {}

    std::string receive() override {
        const std::string_view piece = cut(script_, '~');
        if (piece == "!") throw pool::ConnectionError("broken");
        return std::string{piece};
    }

    std::optional<pool::HttpReply> take_reply() override {
        const std::string piece = receive();
        if (piece.empty()) return std::nullopt;
        pool::HttpReply reply;
        std::string_view head = std::string_view{piece}.substr(0, piece.find('{'));
        reply.body = piece.substr(head.size());
        while (!head.empty()) {
            std::string_view line = cut(head, '\n');
            const std::string name{cut(line, ':')};
            reply.headers[name] = line;
        }
        reply.status = parse_number<unsigned>(reply.headers["status"]).value_or(200);
        return reply;
    }

private:
    std::string_view& script_;
};

struct World final : pool::Transport, JobSink {
    std::unique_ptr<pool::Stream> connect(const pool::Url& url) override { return open(url); }
    std::unique_ptr<pool::HttpExchange> post(pool::HttpRequest request) override { return open(request.url); }

    std::unique_ptr<Wire> open(const pool::Url& url) {
        if (!may_leave && (url.host != "pool" || !url.tls)) throw std::logic_error("lured to " + url.text());
        return std::make_unique<Wire>(script);
    }

    void replace(std::shared_ptr<const Job> job) override { enqueue(std::move(job)); }
    void withdraw() override {}
    u64 puzzles_wanted() const override { return 1; }

    void enqueue(std::shared_ptr<const Job> job) override {
        const u64 last = job->puzzle_count() - 1;
        const Header header = job->puzzle(last).header;
        if (last > 0 && header == job->puzzle(0).header)
            throw std::logic_error("a header is handed out twice");
        // The weakest that the devices would report, and the strongest.
        shares.push_back({job, last, {header, job->puzzle(last).target.limit}});
        shares.push_back({std::move(job), last, {header, {}}});
    }

    std::string_view script;
    bool may_leave = false;
    std::vector<Share> shares;
};

}  // namespace

void run_against(std::string_view url, pool::Settings settings, std::string_view input) {
    if (input.empty()) return;
    constexpr std::array names{"skein", "zr5", "phi2", "groestl"};
    const auto choice = static_cast<u8>(input.front());
    const Algorithm& algorithm = *find_algorithm(names.at(choice & 3));
    settings.allow_redirect = (choice & 4) != 0;
    settings.submit_stale = (choice & 8) != 0;
    settings.protocol_dump = true;
    // No directory can be made here, so no block is written.
    settings.block_directory = "/dev/null";
    pool::PoolSettings pool{.url = pool::parse_url(url).url,
                            .password = "password",
                            .algorithm = std::string{algorithm.name},
                            .conventions = algorithm.conventions};
    if ((choice & 64) != 0) pool.network_rate.max = 1;

    World world;
    world.script = input.substr(1);
    world.may_leave = settings.allow_redirect;
    const Log log{[](LogLevel, std::string_view) {}};
    const std::function<double()> hash_rate = [] { return 1.0; };
    pool::Failover failover{{settings, world, world, log, hash_rate}, {pool}};
    for (pool::Time now; !world.script.empty() && !failover.advance(now); now += std::chrono::seconds{7}) {
        for (const Share& share : std::exchange(world.shares, {})) failover.offer(share, now);
        failover.status(now);
    }
}

}  // namespace lodeminer::test
