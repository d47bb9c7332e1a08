ruleset: stations
name: Heron
description: A beam cutter, with a seeker tube for its officer to automate.
size: medium
hit_points: 70
armor_class: 14
speed: 600
dexterity: +2
constitution: +1
proficiency_bonus: +2
shock_threshold: 20
shield: light-screen
caster_level: 2
leap_drive: true
preferred_range: 700
bays:
  - cutting beam
  - lance cannon
  - tube: {seeker: 4}
uncrewed: [gunner 3]
