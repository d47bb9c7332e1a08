name: standard
version: 1  # raise it with any change to this list, or to one of these scenarios
description: What tournaments play by default, in every ruleset.
scenarios: [duel, skirmish, random]
