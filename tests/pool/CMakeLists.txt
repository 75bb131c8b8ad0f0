add_library(pool_test_support STATIC support/rig.cpp support/scripts.cpp support/sockets.cpp)
target_link_libraries(pool_test_support
  PUBLIC lodeminer_test_support lodeminer_pool lodeminer_demo lodeminer_algos OpenSSL::SSL)
target_compile_options(pool_test_support PRIVATE -O0)

lodeminer_add_test(pool_stratum_test
  SOURCES stratum_test.cpp bad_pool_test.cpp failover_test.cpp payment_test.cpp recordings_test.cpp
          share_policy_test.cpp
  LINK pool_test_support LABELS threads)
lodeminer_add_test(pool_transport_test SOURCES transport_test.cpp LINK pool_test_support LABELS threads)
lodeminer_add_test(pool_http_test
  SOURCES getwork_test.cpp solo_test.cpp block_courier_test.cpp proposal_test.cpp
  LINK pool_test_support LABELS threads)
lodeminer_add_test(pool_litecoind_test SOURCES litecoind_test.cpp LINK pool_test_support)
lodeminer_add_test(pool_parts_test SOURCES parts_test.cpp LINK pool_test_support)
