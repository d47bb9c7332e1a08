ruleset: stations
name: Blue Warden
description: A patrol corvette, with one station of every kind.
size: medium
hit_points: 75
armor_class: 14
speed: 500
dexterity: 2
constitution: 2
shock_threshold: 20
shield: patrol-screen
caster_level: 2
leap_drive: true
preferred_range: 1000
bays:
  - twin blaster
  - tube: {torpedo: 4, flak: 2, flare: 2}
