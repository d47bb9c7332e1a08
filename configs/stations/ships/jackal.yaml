ruleset: stations
name: Jackal
description: A fast raider, whose weapons go around most shields.
size: medium
hit_points: 75
armor_class: 14
speed: 700
dexterity: +2
constitution: +1
proficiency_bonus: +2
shock_threshold: 18
shield: light-screen
leap_drive: true
preferred_range: 500
computer_station: false
bays:
  - arc projector
  - ion lash
  - tube: {rocket: 6, flare: 1}
uncrewed: [shield]
