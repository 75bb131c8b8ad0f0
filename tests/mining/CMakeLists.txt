lodeminer_add_test(
  mining_test
  SOURCES checks_test.cpp crew_test.cpp work_board_test.cpp
  LINK lodeminer_mining monitor_test_support
  LABELS threads)
