ruleset: d20
name: Battleship
description: A heavy ship of the line.
type: heavy
size: colossal
length: 1250
hit_dice: 400
armor: vanadium
engine: fusion-torch
sensors: class-ii
targeting: standard
defenses:
  - improved-autopilot
  - improved-damage-control
  - magnetic-field
  - point-defense
  - radiation-shielding
  - self-destruct
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - {weapon: heavy-neutron-gun, battery: 4}
  - {weapon: nuclear-missile, linked: 2, missiles: 16}
  - needle-driver
chaff: 16
decoys: 4
crew: 400
grade: expert
printed: {speed: 6}  # where the stat block departs from the formulas
