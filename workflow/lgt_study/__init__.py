"""The study behind the figures: config, data, trials, summaries, charts and claims."""

from pathlib import Path

# The folder that holds the Snakefile, in a checkout or in an installed package.
ROOT = Path(__file__).resolve().parents[2]
