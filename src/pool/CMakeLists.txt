add_library(lodeminer_pool STATIC
  client.cpp coinbase_job.cpp connection.cpp failover.cpp message.cpp payment_record.cpp pool.cpp pool_job.cpp
  reject_reasons.cpp scoreboard.cpp session.cpp settings.cpp share_policy.cpp text.cpp url.cpp
  curl/curl_exchange.cpp curl/curl_stream.cpp curl/curl_transport.cpp curl/self_signed_watch.cpp curl/transfer.cpp
  http/block_courier.cpp http/block_template.cpp http/getwork_job.cpp http/getwork_session.cpp
  http/http_session.cpp http/proposal.cpp http/rpc.cpp http/saved_blocks.cpp http/solo_job.cpp
  http/solo_session.cpp http/submission.cpp
  stratum/line_splitter.cpp stratum/live_jobs.cpp stratum/messages.cpp stratum/stratum_session.cpp)
target_link_libraries(lodeminer_pool PUBLIC lodeminer_support CURL::libcurl Threads::Threads PRIVATE OpenSSL::SSL)
