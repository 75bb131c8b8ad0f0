#include "app/logging.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scratch.hpp"
#include "tests/monitor/helpers.hpp"
#include "tests/support/data.hpp"

// These take the place of the C library's functions, so that nothing reaches the machine's syslog.
namespace {

std::string& system_log() {
    static std::string text;
    return text;
}

}  // namespace

extern "C" {
void fake_openlog(const char* tag, int /*options*/, int /*facility*/) asm("openlog");
void fake_syslog(int priority, const char* format, int size, const char* line) asm("syslog");
void fake_fortified_syslog(int priority, int /*flag*/, const char* format, int size,
                           const char* line) asm("__syslog_chk");

void fake_openlog(const char* tag, int /*options*/, int /*facility*/) {
    system_log() = fmt::format("{}:", tag);
}

void fake_syslog(int priority, const char* format, int size, const char* line) {
    ASSERT_STREQ(format, "%.*s");
    system_log() += fmt::format(" <{}>{}", priority, std::string_view(line, size));
}

void fake_fortified_syslog(int priority, int /*flag*/, const char* format, int size, const char* line) {
    fake_syslog(priority, format, size, line);
}
}

namespace lodeminer::app {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Syslog, GetsTheTagThePriorityAndTheBareLine) {
    {
        const QueuedLog queued{{.syslog = true, .syslog_prefix = "rig7"}};
        queued.log().debug("only with -D");
        queued.log().notice("{}", "100%s\nforged");
        queued.log().warning("hot");
        queued.log().error("failed");
        queued.drain();
    }
    EXPECT_EQ(system_log(), "rig7: <6>100%s\\x0aforged <4>hot <3>failed");
}

TEST(QueuedLog, KeepsTheLatestLinesForAStalledReaderAndCountsTheRest) {
    const test::Scratch scratch;
    const std::string pipe = scratch.path("pipe");
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const Descriptor reader{open(pipe.c_str(), O_RDWR | O_NONBLOCK)};
    const QueuedLog queued{{.file = pipe, .syslog = true}};
    for (int line = 1; line <= 20'000; ++line) queued.log().info("line {}", line);

    std::string text;
    const auto has_read = [&](std::string_view part) {
        std::array<char, 65536> block{};
        for (ssize_t size = 0; (size = read(reader.get(), block.data(), block.size())) > 0;) {
            text.append(block.data(), size);
        }
        return text.find(part) != std::string::npos;
    };
    EXPECT_TRUE(test::eventually([&] { return has_read("line 20000\n"); }));
    queued.log().info("the end");
    EXPECT_TRUE(test::eventually([&] { return has_read("the end\n"); }));
    EXPECT_THAT(text.substr(text.size() - 200), ContainsRegex("] [0-9]+ earlier lines are missing"));
    EXPECT_THAT(text, HasSubstr("line 16000\n"));
}

TEST(LogFile, RotatesAndHasNoColour) {
    const test::Scratch scratch;
    const std::string file = scratch.write("rig.log", std::string((1 << 20) - 10, 'x'));
    const Log log = open_log({.quiet = true, .file = file, .file_megabytes = 1}, Console::error);
    log.info("dropped by -q");
    log.warning("a line for the new log file");
    EXPECT_THAT(test::read_file(file),
                testing::MatchesRegex(R"(\[....-..-.. ..:..:..\] a line for the new log file.)"));
    EXPECT_EQ(std::filesystem::file_size(scratch.path("rig.1.log")), (1U << 20) - 10);
}

}  // namespace
}  // namespace lodeminer::app
