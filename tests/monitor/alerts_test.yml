# For `promtool test rules`. The rules are in the same folder when it runs.
rule_files: [lodeminer-alerts.yml]
tests:
  - name: A sound rig that mines solo raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="lodeminer"}', values: 1x60}
      - {series: lodeminer_earning, values: 1x20 0 0 1x40}
      - {series: 'lodeminer_card_faults_total{gpu="0"}', values: 0x20 1x40}
      - {series: 'lodeminer_card_throttled{gpu="0",reason="power_limit"}', values: 1x60}
      - {series: 'lodeminer_shares_total{result="accepted"}', values: 0+10x60}
      - {series: 'lodeminer_shares_total{result="stale"}', values: 0+0.2x60}
      - {series: lodeminer_expected_share_seconds, values: 9000x60}
      - {series: lodeminer_expected_block_seconds, values: 9000x60}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 1h, exp_samples: []}
  - name: A rig with every fault raises every alert
    interval: 1m
    input_series:
      - {series: 'up{job="lodeminer"}', values: 0x60}
      - {series: lodeminer_earning, values: 0x60}
      - {series: 'lodeminer_card_paused{gpu="0"}', values: 1x60}
      - {series: 'lodeminer_card_faults_total{gpu="0"}', values: 0x20 3x40}
      - {series: 'lodeminer_card_wrong_results_total{gpu="0"}', values: 0x20 1x40}
      - {series: 'lodeminer_card_throttled{gpu="0",reason="temperature"}', values: 1x60}
      - {series: 'lodeminer_shares_total{result="accepted"}', values: 0+10x60}
      - {series: 'lodeminer_shares_total{result="rejected"}', values: 0+1x60}
      - {series: lodeminer_expected_share_seconds, values: 9000x60}
      - {series: lodeminer_expected_block_seconds, values: 90000x60}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 1h, exp_samples: [{value: 8}]}
