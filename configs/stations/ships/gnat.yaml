ruleset: stations
name: Gnat
description: A solo fighter. Its pilot fires from the cockpit.
size: tiny
hit_points: 26
armor_class: 14
speed: 800
dexterity: +3
constitution: +0
proficiency_bonus: +2
shock_threshold: 12
shield: fighter-screen
preferred_range: 800
command_station: false
computer_station: false
bays:
  - light blaster
cockpit: gunner 1
uncrewed: [engine, shield]
