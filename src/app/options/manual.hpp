#pragma once

#include <string>

// The option table, written out for its several readers.
namespace lodeminer::app {

std::string help_text();
std::string man_page();
std::string bash_completion();
// The tables in docs/options.md.
std::string markdown_reference();

}  // namespace lodeminer::app
