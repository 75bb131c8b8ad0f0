# Alert rules for the metrics of `lodeminer --http`. They expect a scrape job named lodeminer.
groups:
  - name: lodeminer
    rules:
      - alert: LodeminerDown
        expr: up{job="lodeminer"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer"}
      - alert: LodeminerNotEarning
        expr: lodeminer_earning == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} is not earning; its /health says why"}
      - alert: LodeminerCardOut
        expr: lodeminer_card_failed == 1 or lodeminer_card_paused == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "GPU #{{ $labels.gpu }} of {{ $labels.instance }} has failed or is too hot"}
      - alert: LodeminerCardFaults
        expr: increase(lodeminer_card_faults_total[6h]) > 2
        labels: {severity: warning}
        annotations: {summary: "GPU #{{ $labels.gpu }} of {{ $labels.instance }} keeps faulting"}
      - alert: LodeminerWrongResults
        expr: increase(lodeminer_card_wrong_results_total[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: "GPU #{{ $labels.gpu }} of {{ $labels.instance }} gives wrong results"}
      - alert: LodeminerCardThrottled
        expr: lodeminer_card_throttled{reason=~"temperature|power_brake"} == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "GPU #{{ $labels.gpu }} of {{ $labels.instance }} is throttled by {{ $labels.reason }}"}
      - alert: LodeminerSharesLost
        expr: >
          sum without (result) (increase(lodeminer_shares_total{result!="accepted"}[1h]))
          > clamp_min(0.05 * sum without (result) (increase(lodeminer_shares_total[1h])), 5)
        labels: {severity: warning}
        annotations: {summary: "More than 5% of the shares of {{ $labels.instance }} are not accepted"}
      - alert: LodeminerSharesTooRare
        expr: lodeminer_expected_share_seconds > 3600 and lodeminer_expected_share_seconds < lodeminer_expected_block_seconds
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "A share takes {{ $labels.instance }} more than an hour"}
