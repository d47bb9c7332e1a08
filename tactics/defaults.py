"""Defaults that the command line's help shows, so this imports nothing."""

ODDS_BATTLES = 10_000  # enough for every interval to be within one point
TOURNAMENT_BATTLES = 1000  # for each pair and scenario
BALANCE_BATTLES = 4000  # to confirm each proposal
PROPOSALS = 4
TUNING_BATTLES = 1200  # for each candidate
GENERATIONS = 30
CARD_LINES = 25
