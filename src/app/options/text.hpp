#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

// Text as people type and save it.
namespace lodeminer::app {

// The trimmed pieces between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

// "; did you mean 'PREFIXchoice'?" for the choice nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& choices,
                       std::string_view prefix = "", std::size_t most_edits = 32);

// Without the carriage return that a script from Windows leaves, or any other line end.
std::string_view without_line_end(std::string_view text);

// UTF-8 without its byte order mark. Throws std::invalid_argument, with `name` in the message, for UTF-16.
std::string plain_text(std::string bytes, std::string_view name);

// The file's plain_text(). Throws std::invalid_argument, naming the file, if it cannot be read or is too
// large.
std::string read_text_file(const std::string& path, std::size_t max_megabytes);

}  // namespace lodeminer::app
