ruleset: stations
name: Shrike
description: A two-seat bomber.
size: small
hit_points: 48
armor_class: 13
speed: 600
dexterity: +2
constitution: +1
proficiency_bonus: +2
shock_threshold: 15
shield: bomber-screen
preferred_range: 800
command_station: false
computer_station: false
bays:
  - light blaster
  - tube: {torpedo: 2, flare: 1}
cockpit: gunner 1
uncrewed: [engine, shield]
