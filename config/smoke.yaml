# A tiny run that reaches every rule and figure, for tests. It writes to smoke/, and its verdicts
# mean little.
seed: 1
theory: true

scenarios:
  adaptive:
    shown_in:
      - queries_against_n
      - queries_against_ell_and_d
      - schedules
      - inside_a_run
      - each_oracle
      - agnostic
    data: {concept: interval, noise: [0, 1e-2]}
    oracle: verify
    n: [1e2, 1e4]
    trials: 3
    methods:
      Algorithm 1: {algorithm: adplgt, ell: [1, 2]}
      "_no $learning$, 100% #1": {algorithm: splitting}

  random_pools:
    shown_in: [unique_by_counts, unique_by_tests, queries_needed]
    data: {concept: threshold}
    n: 50
    trials: 10
    methods:
      Algorithm 2: {algorithm: nadplhq, oracle: histogram, queries: [1, 4, 12]}
      Algorithm 3: {algorithm: nadplgt, oracle: parity, queries: [4, 12]}
      fewest: {algorithm: nadplhq, oracle: histogram, queries: needed}
