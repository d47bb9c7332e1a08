ruleset: stations
name: Dray
description: An armed freighter, shielded against rockets and torpedoes.
size: medium
hit_points: 70
armor_class: 12
speed: 400
dexterity: +0
constitution: +3
proficiency_bonus: +2
shock_threshold: 18
shield: debris-guard
caster_level: 1
leap_drive: true
preferred_range: 600
command_station: false
computer_station: false
bays:
  - twin blaster
  - tube: {rocket: 6, mine: 2, flare: 2}
