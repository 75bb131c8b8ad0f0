#include "program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "tests/monitor/helpers.hpp"
#include "tests/support/data.hpp"
#include "words.hpp"

namespace lodeminer::test {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
    return pointers;
}

std::vector<std::string> variables_in(Environment environment) {
    for (const char* name : {"ASAN_OPTIONS", "TSAN_OPTIONS", "LD_LIBRARY_PATH"}) {
        if (const char* value = std::getenv(name)) environment.emplace(name, value);
    }
    std::vector<std::string> variables;
    for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));
    return variables;
}

// Zero for a process that has ended, even if nobody has collected it yet.
pid_t parent_of(const std::filesystem::path& process) {
    std::string stat;
    std::getline(std::ifstream{process / "stat"}, stat);
    char state = 'Z';
    pid_t parent = 0;
    std::istringstream{stat.substr(stat.rfind(')') + 1)} >> state >> parent;
    return state == 'Z' ? 0 : parent;
}

}  // namespace

Program::Program(const std::string& options, const Environment& environment, const std::string& path,
                 const Streams& streams) {
    std::vector<std::string> arguments = words_of("-b 0 " + options);
    arguments.insert(arguments.begin(), path);
    std::vector<std::string> variables = variables_in(environment);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, scratch_.write("output", "").c_str(), O_WRONLY | O_APPEND, 0);
    posix_spawn_file_actions_addopen(&files, 2, scratch_.write("errors", "").c_str(), O_WRONLY | O_APPEND, 0);
    for (const auto& [stream, file] : streams) {
        posix_spawn_file_actions_addclose(&files, stream);
        if (file.empty()) continue;
        posix_spawn_file_actions_addopen(&files, stream, file.c_str(), O_RDWR | O_NOCTTY, 0);
    }
    const int error = posix_spawn(&pid_, path.c_str(), &files, nullptr, pointers_to(arguments).data(),
                                  pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::system_error(error, std::generic_category(), path);
}

Program::~Program() {
    if (!has_ended()) {
        send(SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    EXPECT_EQ(errors().find("Sanitizer"), std::string::npos) << errors();
}

std::string Program::pretend_program() { return LODEMINER_PRETEND_PROGRAM; }

std::string Program::output() const { return read_file(scratch_.path("output")); }
std::string Program::errors() const { return read_file(scratch_.path("errors")); }

std::size_t Program::count(std::string_view text) const {
    const std::string all = output() + errors();
    std::size_t times = 0;
    for (std::size_t at = all.find(text); at != std::string::npos; at = all.find(text, at + 1)) ++times;
    return times;
}

bool Program::prints(std::string_view text, std::size_t times) {
    eventually([&] { return has_ended() || count(text) >= times; });
    EXPECT_GE(count(text), times) << text << " in:\n" << output() << errors();
    return count(text) >= times;
}

bool Program::has_ended() {
    int status = 0;
    if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return exit_code_.has_value();
}

int Program::exit_code() {
    EXPECT_TRUE(eventually([&] { return has_ended(); })) << output() << errors();
    return exit_code_.value_or(-1);
}

void Program::send(int signal) const { kill(pid_, signal); }

// The process that guards the cards' settings is a child too, but has a session of its own.
pid_t Program::miner_pid() const {
    for (const auto& process : std::filesystem::directory_iterator{"/proc"}) {
        if (parent_of(process) != pid_) continue;
        const pid_t child = std::stoi(process.path().filename());
        if (getsid(child) != child) return child;
    }
    throw std::runtime_error("the supervisor has no child");
}

Json Program::status() const {
    constexpr std::string_view announcement = "Dashboard at http://127.0.0.1:";
    const std::string log = output();
    const std::size_t at = log.rfind(announcement);
    if (at == std::string::npos) return {};
    const auto port = static_cast<std::uint16_t>(std::stoi(log.substr(at + announcement.size())));
    try {
        const std::string reply = http_get({.port = port}, "/status");
        return Json::parse(reply.substr(reply.find("\r\n\r\n")));
    } catch (const std::exception&) {
        return {};
    }
}

demo::StratumPool easy_pool(std::string_view algorithm, double hashes_per_share) {
    const Algorithm* mined = find_algorithm(algorithm);
    return demo::StratumPool{{
        .hash = [mined](const Header& header) { return mined->hash(header).digest; },
        .conventions = mined->conventions,
        .difficulty = Target::one_in(hashes_per_share).difficulty() * mined->conventions.difficulty_factor,
    }};
}

Endpoint free_endpoint() { return listen_on({}, "a test").endpoint; }

bool is_running(pid_t pid) { return parent_of(fmt::format("/proc/{}", pid)) != 0; }

}  // namespace lodeminer::test
