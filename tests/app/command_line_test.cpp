#include "app/options/command_line.hpp"

#include <gmock/gmock.h>

#include <set>

#include "app/options/manual.hpp"
#include "app/options/table.hpp"
#include "app/options/values.hpp"
#include "loading.hpp"
#include "scratch.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;
using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

Settings settings_for(const std::string& options) { return load("-a skein -o a:1 " + options).settings; }

TEST(CommandLine, TakesCcminersSpellings) {
    for (const std::string algorithm : {"-a zr5", "-azr5", "--algo zr5", "--algo=ZR5", "--alg ziftr",
                                        "-qazr5", "-a zr5:7", "-a skein -a zr5"}) {
        EXPECT_THAT(logins(algorithm + " --url=a:1"), ElementsAre("a   zr5")) << algorithm;
    }
    EXPECT_EQ(load("--benchmark -a all").settings.algorithm, nullptr);
    EXPECT_EQ(load("--benchmark -a auto").settings.algorithm, nullptr);
    EXPECT_FALSE(settings_for("--allow-redirect --no-redirect").client.allow_redirect);
    EXPECT_THAT(settings_for("-d 1 --devices= --intensity=").devices.selection, ElementsAre());
}

TEST(CommandLine, EachPoolCanHaveItsOwnAlgorithm) {
    const auto paired = ElementsAre("a   phi", "b   zr5", "c   zr5");
    EXPECT_THAT(logins("-a phi -o a:1 -a zr5 -o b:1 -o c:1"), paired);
    EXPECT_THAT(logins("-o a:1 -a phi -o b:1 -a zr5 -o c:1"), paired);
    EXPECT_THAT(logins("-o a:1 --pool-algo phi -o b:1 -o c:1 -a zr5"), paired);
}

TEST(CommandLine, EachPoolCanHaveItsOwnDifficultyFactor) {
    const auto multipliers = [](const std::string& options) {
        std::vector<std::optional<double>> found;
        for (const pool::PoolSettings& pool : settings_for(options).pools)
            found.push_back(pool.difficulty_multiplier);
        return found;
    };
    EXPECT_THAT(multipliers("-f 2 -o b:1"), ElementsAre(0.5, 0.5));
    EXPECT_THAT(multipliers("-f 2 -o b:1 -m 1"), ElementsAre(0.5, 1));
    EXPECT_THAT(multipliers("-o b:1 --pool-diff-factor 4"), ElementsAre(std::nullopt, 0.25));
}

TEST(CommandLine, AnAlgorithmGoesByTheNamesThatPoolsUse) {
    for (const std::string name : {"myriadgroestl", "Myriad-Groestl", "myr_gr", "myrgr"})
        EXPECT_EQ(parse_algorithm(name).name, "myr-gr");
    EXPECT_EQ(parse_algorithm("SHA-256").name, "sha256d");
}

TEST(CommandLine, TheCarriageReturnOfAScriptFromWindowsIsDropped) {
    const auto load_words = [](std::vector<std::string> last) {
        last.insert(last.begin(), {"lodeminer", "-a", "skein", "-o", "stratum+tcp://a:1", "-u", "me"});
        return load_settings({last, "c=LTC\r"}).settings;
    };
    EXPECT_EQ(load_words({"-p", "c=BTC\r"}).pools.at(0).password, "c=BTC");
    EXPECT_EQ(load_words({"-O", "me:c=BTC\r", "-q"}).pools.at(0).password, "c=BTC");
    EXPECT_EQ(load_words({"-q\r"}).pools.at(0).password, "c=LTC");
    EXPECT_THAT(load_words({"\r"}).warnings, ElementsAre());
}

TEST(CommandLine, WarnsOfAnIntensityThatIsTooLowToCount) {
    EXPECT_THAT(settings_for("-i 0,7,8").warnings,
                ElementsAre(testing::StartsWith("--intensity 7 is ignored")));
}

TEST(CommandLine, LimitsEndTheRunWithOnePoolAndRotateWithSeveral) {
    const Settings one = settings_for("--time-limit 60 --shares-limit 5 -o b:1 --pool-disabled 1");
    EXPECT_EQ(one.time_limit, 60s);
    EXPECT_EQ(one.client.shares_limit, 5U);
    EXPECT_EQ(one.client.timeout, 300s);
    EXPECT_FALSE(one.pools.at(0).time_limit);

    const Settings several = settings_for("--time-limit 60 -R 9 -o b:1 --pool-time-limit 7");
    EXPECT_FALSE(several.time_limit);
    EXPECT_EQ(several.pools.at(0).time_limit, 60s);
    EXPECT_EQ(several.pools.at(1).time_limit, 7s);
    EXPECT_EQ(several.client.timeout, 60s);
    EXPECT_EQ(several.client.retry_pause, 9s);
}

TEST(CommandLine, ReadsNumbersAsCcminerDoes) {
    EXPECT_EQ(settings_for("-m 3 --diff 2").pools.at(0).difficulty_multiplier, 0.5);
    EXPECT_EQ(settings_for("-f 2 -m 3").pools.at(0).difficulty_multiplier, 3);
    EXPECT_EQ(settings_for("-f 0x100").pools.at(0).difficulty_multiplier, 1.0 / 256);
    EXPECT_FALSE(settings_for("--time-limit 5 --time-limit -1 --shares-limit -1").time_limit);
    EXPECT_EQ(settings_for("--max-rate 1.5G").pools.at(0).network_rate.max, 1.5e9);
    EXPECT_EQ(settings_for("--cpu-affinity 0x11").process.affinity, 17U);
    EXPECT_EQ(settings_for("-r 0").client.retries, 0U);
    EXPECT_FALSE(settings_for("-r 3 -r -1").client.retries);
    EXPECT_FALSE(settings_for("--max-temp 0").monitor.max_celsius);
    EXPECT_EQ(batch_size_for(20), 1U << 20);
    EXPECT_EQ(batch_size_for(19.3), (1U << 19) + 614 * 256);
    EXPECT_FALSE(batch_size_for(7.9));
    EXPECT_EQ(parse_nonces("010-0xFFFFFFFF"), (NonceRange{10, NonceRange::nonce_count}));
}

TEST(CommandLine, TheApiStaysOnLoopbackUnlessOpened) {
    EXPECT_EQ(settings_for("--api-remote").monitor.api->text(), "127.0.0.1:4068");
    EXPECT_EQ(settings_for("--api-allow 0/0 -b 5000").monitor.api->text(), "0.0.0.0:5000");
    EXPECT_EQ(settings_for("--api-allow 0/0 -b 127.0.0.1").monitor.api->text(), "127.0.0.1:4068");
    EXPECT_FALSE(settings_for("--api-allow 0/0 -b 0").monitor.api);
}

TEST(CommandLine, ObsoleteOptionsAndStrayWordsOnlyWarn) {
    EXPECT_THAT(
        settings_for("--tlimit 80 --cputest --tlimit=90 -p two words").warnings,
        ElementsAre("Argument 11 belongs to no option and is ignored", "--tlimit is ignored: use --max-temp",
                    testing::StartsWith("--cputest is ignored: ")));
}

TEST(CommandLine, TakesCardSettingsWithTheirUnitsAndOnlyWarnsOfOffsets) {
    const Settings settings = settings_for("--plimit 150W,0,90w --gpu-clock 1400MHz --mem-clock +500");
    EXPECT_THAT(settings.cards.watts, ElementsAre(150, 0, 90));
    EXPECT_THAT(settings.cards.core_mhz, ElementsAre(1400));
    EXPECT_TRUE(settings.cards.memory_mhz.empty());
    EXPECT_THAT(settings.warnings,
                ElementsAre("--mem-clock is ignored: expected a whole number of MHz, not '+500'"));
}

TEST(CommandLine, RefusesAnEventProgramThatIsNotThere) {
    EXPECT_THAT(refusal("-a skein -o a:1 --on-event /no/such"),
                HasSubstr("--on-event: cannot run /no/such: No such"));
}

TEST(CommandLine, WarnsOfAPayoutAddressThatWouldNotBePaid) {
    const auto warned = ElementsAre(testing::StartsWith("--coinbase-addr is ignored"));
    EXPECT_THAT(load("-a skein -o stratum+tcp://a:1 -u me --coinbase-addr x").settings.warnings, warned);
    EXPECT_THAT(settings_for("--coinbase-addr x --no-gbt").warnings, warned);
    EXPECT_THAT(settings_for("-o stratum+tcp://b:1 -u me --coinbase-addr x").warnings, ElementsAre());
}

TEST(CommandLine, WarnsOfAnInvisibleCharacterInAnAddress) {
    EXPECT_THAT(settings_for("-u ADDRESS\u200b.rig").warnings,
                ElementsAre(HasSubstr(R"(ADDRESS\xe2\x80\x8b.rig)")));
}

TEST(CommandLine, AMistakeGetsOneLineThatNamesIt) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"--benchmrak", "unknown option '--benchmrak'; did you mean '--benchmark'?"},
        {"--password=secret", "unknown option '--password'; did you mean '--pass'?"},
        {"--xyzzyq", "unknown option '--xyzzyq'; see --help"},
        {"-qZq", "unknown option '-Z'; see --help"},
        {"--time", "option '--time' could be --time-limit or --timeout"},
        {"-q -a", "option '-a' needs a value: ALGO"},
        {"--quiet=1", "option '--quiet' takes no value"},
        {"-a whirpoolx", "--algo: unknown algorithm 'whirpoolx'; did you mean 'whirlpoolx'?"},
        {"-a sha256q", "--algo: the algorithm 'sha256q' is not supported; see --list-algos"},
        {"-a sha256x", "--algo: unknown algorithm 'sha256x'; see --list-algos"},
        {"-a skein3", "--algo: unknown algorithm 'skein3'; see --list-algos"},
        {"-a newgroestl", "--algo: unknown algorithm 'newgroestl'; see --list-algos"},
        {"-T 1,5", "--timeout: expected a whole number from 1 to 1000000000, not '1,5'"},
        {"-i 20,nan",
         "--intensity: expected an intensity from 8 to 31.99, or less than 8 for automatic, not 'nan'"},
        {"-f 0", "--diff-factor: expected a factor from 1e-18 to 1e18"},
        {"-O secret", "--userpass: expected USER:PASSWORD, with a colon"},
        {"--nonces 9-8", "--nonces: expected FIRST-LAST with the smaller nonce first, not '9-8'"},
        {"--target 00ff", "--target: expected 64 hex digits, the most significant first, not '00ff'"},
        {"--hash 0011", "--hash: a header has 80 or 144 bytes, not 2"},
        {"--demo --benchmark",
         "--benchmark: cannot be combined with another action, such as --benchmark or --scan"},
        {"--demo --nonces 1-2", "--nonces is only for --scan"},
        {"--demo --max-temp 70 --resume-temp 70", "--resume-temp needs a --max-temp above it"},
        {"-o a:1", "no algorithm for http://a:1: name one with -a; see --list-algos"},
        {"-a skein", "no pool: name one with -o, or try --demo; see --help"},
    };
    for (const auto& [options, message] : mistakes) EXPECT_EQ(refusal(options), message);
}

TEST(CommandLine, PasswordsAreOverwrittenInPlace) {
    std::vector<std::string> words = words_of(
        "lodeminer -u me -p abc -qpabc --pass=abc -O me:a:c -o stratum+tcp://me:a@c@h:1 -o me:abc@h:1 -o h:1 "
        "--prox socks5://me:abc@h:1 --bad -c http://me:abc@h/x?k=1 -c dir/me:a@b -o h:1/key abc");
    std::vector<char*> arguments(words.size());
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    Draft draft;
    hide_passwords(arguments, option_table(draft));
    EXPECT_EQ(words,
              words_of("lodeminer -u me -p *** -qp*** --pass=*** -O me:*** -o stratum+tcp://me:***@h:1 "
                       "-o me:***@h:1 -o h:1 --prox socks5://me:***@h:1 --bad -c http://me:***@h/***** -c "
                       "dir/me:a@b -o h:1/*** ***"));
}

TEST(OptionTable, NoNameOrLetterIsUsedTwice) {
    Draft draft;
    const OptionTable table = option_table(draft);
    std::set<std::string_view> names;
    std::set<char> letters;
    for (const Option* option : table.all()) {
        EXPECT_TRUE(names.insert(option->name).second) << option->name;
        EXPECT_TRUE(option->letter == 0 || letters.insert(option->letter).second) << option->name;
    }
}

TEST(OptionTable, EveryOptionIsInTheHelpAndTheCompletion) {
    Draft draft;
    const std::string help = help_text();
    const std::string completion = bash_completion();
    for (const std::string_view name : option_table(draft).names()) {
        EXPECT_THAT(help, HasSubstr("--" + std::string{name}));
        EXPECT_THAT(completion, HasSubstr("--" + std::string{name}));
    }
}

TEST(OptionTable, TheManualIsUpToDate) {
    EXPECT_TRUE(read_file(source_dir() / "docs/options.md").ends_with(markdown_reference()))
        << "docs/options.md must end with the text of build/options.md";
}

}  // namespace
}  // namespace lodeminer::app
