ruleset: stations
name: Sovereign
description: A cruiser.
size: huge
hit_points: 180
armor_class: 13
speed: 300
dexterity: +0
constitution: +5
proficiency_bonus: +4
shock_threshold: 32
shield: capital-screen
caster_level: 5
leap_drive: true
preferred_range: 1000
bays:
  - siege cannon
  - lance cannon
  - twin blaster
  - tube: {torpedo: 8, flak: 4, mine: 2}
  - tube: {seeker: 6, flare: 3}
  - cutting beam
uncrewed: [gunner 6]
