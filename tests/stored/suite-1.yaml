name: Stored
version: 3
description: A bundled scenario, and one beside this file.
scenarios: [duel, mneme-scenario-1.yaml]
