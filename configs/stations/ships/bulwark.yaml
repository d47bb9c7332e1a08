ruleset: stations
name: Bulwark
description: A destroyer.
size: large
hit_points: 120
armor_class: 14
speed: 400
dexterity: +1
constitution: +4
proficiency_bonus: +3
shock_threshold: 26
shield: heavy-screen
caster_level: 3
leap_drive: true
preferred_range: 1000
bays:
  - lance cannon
  - twin blaster
  - tube: {torpedo: 6, flak: 3}
  - tube: {seeker: 4, flare: 2}
uncrewed: [gunner 4]
