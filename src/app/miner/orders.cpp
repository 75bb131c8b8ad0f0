#include "app/miner/orders.hpp"

#include "lodeminer/hex.hpp"

namespace lodeminer::app {
namespace {

// In hex, because JSON takes only UTF-8, and a path or a password need not be that.
std::string packed(const std::string& text) { return to_hex(Bytes(text.begin(), text.end())); }

std::string unpacked(const std::string& hex) {
    const Bytes bytes = from_hex(hex);
    return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string Orders::text() const {
    std::vector<Json> arguments(sources.arguments.size());
    std::ranges::transform(sources.arguments, arguments.begin(), packed);
    Json::Members passwords;
    for (const auto& [path, password] : sources.files->passwords)
        passwords.emplace_back(packed(path), packed(password));
    return Json::object({{"arguments", Json::array(arguments)},
                         {"default_password", packed(sources.default_password)},
                         {"default_certificate_file", packed(sources.default_certificate_file)},
                         {"default_config_file", packed(sources.default_config_file)},
                         {"config_name", packed(sources.files->config.name)},
                         {"config_text", packed(sources.files->config.text)},
                         {"passwords", Json::object(passwords)},
                         {"start", start.time_since_epoch().count()},
                         {"only_check_devices", only_check_devices}})
        .dump();
}

Orders Orders::from_text(const std::string& text) {
    const Json json = Json::parse(text);
    const auto field = [&](std::string_view key) { return unpacked(json[key].string()); };
    Sources sources{.default_password = field("default_password"),
                    .default_certificate_file = field("default_certificate_file"),
                    .default_config_file = field("default_config_file"),
                    .files = FilesRead{{field("config_name"), field("config_text")}}};
    for (const Json& argument : json["arguments"].items())
        sources.arguments.push_back(unpacked(argument.string()));
    for (const auto& [path, password] : json["passwords"].members())
        sources.files->passwords.emplace(unpacked(path), unpacked(password.string()));
    return {
        sources,
        std::chrono::steady_clock::time_point{std::chrono::steady_clock::duration{json["start"].integer()}},
        json["only_check_devices"].is_true()};
}

}  // namespace lodeminer::app
