# A tiny run that reaches every rule, for tests. It writes to smoke/, and its verdicts mean little.
seed: 1
theory: true

scenarios:
  adaptive:
    shown_in: [queries_against_n, agnostic]
    data: {concept: interval, noise: [0, 1e-2]}
    oracle: verify
    n: [1e2, 1e4]
    trials: 3
    methods:
      Algorithm 1: {algorithm: adplgt, ell: 2, sizes: [optimal, agnostic]}
      "_no $learning$, 100% #1": {algorithm: splitting}

  one_round:
    shown_in: unique_by_counts
    data: {concept: threshold}
    oracle: histogram
    n: 50
    trials: 10
    methods:
      Algorithm 2: {algorithm: nadplhq, queries: [1, 4, 12]}
