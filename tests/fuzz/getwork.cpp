#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/scripted_run.hpp"

void lodeminer::test::fuzz(std::string_view input) { run_against("https://pool", {}, input); }
