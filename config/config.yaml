# The figures in figures/. README.md, beside this file, explains every key.
seed: 2017
theory: true

scenarios:
  # Section 2.1: Algorithm 1 when the class holds the labels.
  classes:
    shown_in: [queries_against_n, inside_a_run]
    data:
      - {concept: [threshold, interval, rectangle], positives: 0.1}
      - {concept: halfspace, dim: 10, positives: 0.1}
    oracle: verify
    n: [1e3, 1e4, 1e5, 1e6]
    trials: {1e5: 20, 1e6: 5}
    methods:
      Algorithm 1: {algorithm: adplgt, ell: [1, 2, 4, ln n]}
      group testing without learning: {algorithm: splitting}
      one by one: {algorithm: individual}

  stages:
    shown_in: queries_against_ell_and_d
    data: {concept: halfspace, dim: 10, positives: 0.1}
    oracle: verify
    n: 1e5
    trials: 20
    methods:
      Algorithm 1: {algorithm: adplgt, ell: [1, 2, 4, 8, 16, 32], sizes: [optimal, geometric]}

  dimensions:
    shown_in: queries_against_ell_and_d
    data: {concept: halfspace, dim: [1, 3, 7, 15, 31], positives: 0.1}
    oracle: verify
    n: 1e5
    trials: 20
    methods:
      Algorithm 1: {algorithm: adplgt, ell: [1, 4]}

  segments:
    shown_in: schedules
    data: {concept: interval, positives: 0.1}
    oracle: verify
    n: [1e3, 3e3, 1e4, 1e5, 1e6]
    trials: {1e5: 20, 1e6: 5}
    methods:
      Algorithm 1: {algorithm: adplgt, ell: 2, sizes: [optimal, closed form, geometric]}

  oracles:
    shown_in: each_oracle
    data: {concept: rectangle, positives: [0.01, 0.1, 0.5]}
    oracle: [or, verify, histogram]
    n: [1e3, 1e4, 1e5]
    trials: 20
    methods:
      Algorithm 1: {algorithm: adplgt, ell: 4}
      splitting: {algorithm: splitting, oracle: or}
      halving: {algorithm: halving, oracle: histogram}

  # Section 2.2: the agnostic case.
  flips:
    shown_in: agnostic
    data: {concept: interval, noise: [0.003, 0.01, 0.1]}
    oracle: verify
    n: [1e3, 1e4, 1e5, 1e6]
    trials: {1e5: 20, 1e6: 5}
    methods: &noisy
      agnostic schedule: {algorithm: adplgt, ell: 2, sizes: agnostic, oracle: [verify, histogram]}
      geometric schedule: {algorithm: adplgt, ell: 2, sizes: geometric}
      no learning: {algorithm: splitting}

  kinds_of_noise:
    shown_in: agnostic
    data: {concept: interval, noise_kind: [flips, boundary, outside], noise: [0.001, 0.01, 0.1]}
    oracle: verify
    n: 1e5
    trials: 10
    methods: *noisy

  # Section 2.3: one round of random pools.
  counts:
    shown_in: unique_by_counts
    data:
      - {concept: [threshold, interval, halfspace]}
      - {concept: sparse, k: [1, 2]}
    oracle: histogram
    n: [20, 200]
    trials: 60
    methods: &counting
      Algorithm 2: {algorithm: nadplhq, queries: [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20]}

  counts_of_rectangles:
    shown_in: unique_by_counts
    data: {concept: rectangle}
    oracle: histogram
    n: [20, 200]
    trials: {20: 60, 200: 20}
    methods: *counting

  dense_tests:
    shown_in: unique_by_tests
    data: {concept: [threshold, interval]}
    oracle: [or, parity]
    n: [20, 200]
    trials: 60
    methods:
      Algorithm 3: {algorithm: nadplgt, queries: [2, 4, 6, 8, 10, 12, 14, 16, 20, 24, 32]}

  sparse_tests:
    shown_in: unique_by_tests
    data: {concept: sparse, k: [2, 5]}
    oracle: or
    n: 200
    trials: 60
    methods:
      Algorithm 3: {algorithm: nadplgt, queries: &many [10, 20, 30, 40, 55, 70, 90, 110, 140]}
      COMP: {algorithm: comp, queries: *many}
      DD: {algorithm: dd, queries: *many}

  needed_by_n:
    shown_in: queries_needed
    data: {concept: [threshold, interval, halfspace]}
    n: [10, 30, 100, 300]
    trials: 20
    methods: &fewest
      Algorithm 2: {algorithm: nadplhq, oracle: histogram, queries: needed}
      Algorithm 3: {algorithm: nadplgt, oracle: parity, queries: needed}

  needed_by_d:
    shown_in: queries_needed
    data: {concept: sparse, k: [1, 2, 3, 4, 5, 6]}
    n: 50
    trials: 20
    methods: *fewest

  # Beyond the paper. As the baseline, Algorithm 1 has the settings that measured best on other
  # seeds. large.yaml tries more of them, and the figures then take the best in each cell.
  clean_halfspaces:
    shown_in: against_the_limit
    data: {concept: halfspace, dim: 10}
    n: [1e3, 1e4, 1e5, 1e6]
    trials: {1e5: 10, 1e6: 5}
    methods:
      Guided: &guided {algorithm: guided, oracle: [verify, histogram]}
      Algorithm 1:
        - {algorithm: adplgt, sizes: geometric, oracle: verify, ell: 48}
        - {algorithm: adplgt, sizes: geometric, oracle: histogram, ell: 24, search: detecting}
      OneRound: {algorithm: one_round, oracle: histogram}
      uncertainty sampling: {algorithm: uncertainty}
      no learning: &no_learning
        - {algorithm: splitting, oracle: verify}
        - {algorithm: detecting, oracle: histogram}

  noisy_halfspaces:
    shown_in: against_the_limit
    data: {concept: halfspace, dim: 10, noise: 0.01}
    n: [1e3, 1e4, 1e5, 1e6]
    trials: {1e5: 5, 1e6: 3}
    methods:
      Guided: {algorithm: guided}
      Algorithm 1: {algorithm: adplgt, sizes: geometric, ell: 32}
      uncertainty sampling: {algorithm: uncertainty}
      no learning: {algorithm: splitting}

  noisy_counts:
    shown_in: against_the_limit
    data: {concept: halfspace, dim: 10, noise: 0.01}
    oracle: histogram
    n: [1e3, 1e4, 1e5]
    trials: 5
    methods:
      Guided: {algorithm: guided}
      Algorithm 1: {algorithm: adplgt, sizes: geometric, ell: 3, search: detecting}
      no learning: {algorithm: detecting}

  rounds:
    shown_in: queries_against_rounds
    data: {concept: halfspace, dim: 10}
    oracle: [verify, histogram]
    n: 1e4
    trials: 6
    methods:
      Guided: {algorithm: guided}
      Guided with a cap: {algorithm: guided, max_rounds: [2, 3, 4, 6, 12, 24]}
      Algorithm 1:
        - {algorithm: adplgt, sizes: geometric, oracle: verify, ell: [1, 2, 4, 32]}
        - {algorithm: adplgt, sizes: geometric, oracle: histogram, ell: [1, 2, 8], search: detecting}
      OneRound: {algorithm: one_round, oracle: histogram}
      uncertainty sampling: {algorithm: uncertainty, oracle: verify}
      no learning: *no_learning
      Dorfman or halving:
        - {algorithm: dorfman, oracle: verify}
        - {algorithm: halving, oracle: histogram}
      one by one: {algorithm: individual}

  one_round_in_space:
    shown_in: one_round_recovery
    data: {concept: halfspace, dim: [2, 10, 20]}
    oracle: histogram
    n: [1e3, 1e5]
    trials: 10
    methods:
      OneRound: &one_round {algorithm: one_round, per_d: [0.6, 1, 1.5, 3]}

  one_round_in_the_plane:
    shown_in: one_round_recovery
    data: {concept: halfspace, dim: 2}
    oracle: histogram
    n: [50, 200]
    trials: 30
    methods:
      OneRound: *one_round
      Algorithm 2: {algorithm: nadplhq, queries: [2, 3, 5, 9]}

  # Real tables.
  shuttle:
    shown_in: &tables [queries_on_tables, labels_against_queries]
    data: {public: shuttle}
    oracle: [verify, or, histogram]
    trials: 3
    methods:
      Guided: {algorithm: guided}
      Algorithm 1:
        - {algorithm: adplgt, learner: boosting, oracle: [verify, or], ell: 32}
        - {algorithm: adplgt, learner: boosting, oracle: histogram, ell: 16, search: detecting}
      no learning: &two_classes
        - {algorithm: splitting, oracle: [verify, or]}
        - {algorithm: detecting, oracle: histogram}

  crashes:
    shown_in: *tables
    data: {public: crashes, shuffled: [false, true]}
    oracle: [verify, or, histogram]
    trials: 3
    methods:
      Guided: {algorithm: guided}
      Algorithm 1:
        - {algorithm: adplgt, learner: logistic, oracle: [verify, or], ell: 1}
        - {algorithm: adplgt, learner: logistic, oracle: histogram, ell: 1, search: detecting}
      no learning: *two_classes

  digits:
    shown_in: *tables
    data: {public: digits}
    trials: 3
    methods:
      Guided: *guided
      Algorithm 1:
        - {algorithm: adplgt, learner: forest, oracle: verify, ell: 32}
        - {algorithm: adplgt, learner: logistic, oracle: histogram, ell: 2, search: detecting}
      no learning: *no_learning

  diamonds:
    shown_in: *tables
    data: {public: diamonds}
    trials: 3
    methods:
      Guided: *guided
      Algorithm 1:
        - {algorithm: adplgt, learner: boosting, oracle: verify, ell: 10}
        - {algorithm: adplgt, learner: boosting, oracle: histogram, ell: 2, search: detecting}
      no learning: *no_learning

  # Few rounds and small pools.
  known_risks:
    shown_in: queries_against_caps
    data: [{risk: 0.01}, {risk: 0.05, alpha: 0.5}]
    oracle: or
    n: 2e4
    trials: 5
    methods:
      Guided with a prior:
        - {algorithm: guided, prior: risk, max_rounds: [2, 3, 4, 6, 10]}
        - {algorithm: guided, prior: risk, max_rounds: [2, 6], max_pool: [4, 8, 16, 32, 64]}

  learnt_risks:
    shown_in: queries_against_caps
    data: {public: crashes}
    oracle: or
    trials: 3
    methods:
      Guided:
        - {algorithm: guided, max_rounds: [2, 3, 4, 6, 8]}
        - {algorithm: guided, max_rounds: [2, 6], max_pool: [4, 8, 32]}
