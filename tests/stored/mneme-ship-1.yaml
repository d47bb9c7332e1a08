ruleset: mneme
name: Keepsake
description: A ship that uses every key.
tons: 800
armor: {rating: 6, material: bonded superdense}
reflec: true
stealth: true
thrust: 3
jump: 2
drives: {jump: H, maneuver: 23, power_plant: M}
electronics: very advanced
sensor_stations: 2
comms_stations: 2
computer: 7
software: {fire_control: 2, evade: 1, auto_repair: 1, expert_pilot: true, expert_engineer: true}
repair_drones: true
bridge: 24
fuel: 190.5
cargo: 40
meson_screens: 1
nuclear_dampers: 1
mounts:
  - {count: 2, weapons: [pulse laser, sandcaster, missile rack], housing: pop-up}
  - {weapons: beam laser, housing: fixed}
  - {weapons: particle beam bay, housing: bay}
ammunition: {standard: 12, smart: 6, nuclear: 2, sand: 20}
crew:
  grade: veteran
  captain: 1
  navcomm: 2
  engineer: 3
  pilot: 1
  gunner: 4
  marine: 6
  craft_pilot: 1
  support: 2
  total: 20
  people:
    - name: Zoë
      function: pilot
      player: true
      skills: {piloting: 3, gunnery: 1}
      characteristics: {dex: 11}
