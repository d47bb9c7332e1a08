ruleset: d20
name: Strike Cruiser
description: A fast, heavily shielded raider.
type: mediumweight
size: colossal
length: 950
hit_dice: 250
armor: neutronite
engine: particle-impulse-engine
sensors: class-v
targeting: improved
defenses:
  - improved-autopilot
  - improved-damage-control
  - light-fortification
  - particle-field
  - magnetic-field
  - point-defense
  - radiation-shielding
  - repair-drones
  - self-destruct
comms: [drivesat-comm-array, mass-transceiver]
grappling: [grapplers, tractor-beam]
weapons:
  - {weapon: antimatter-gun, battery: 4}
  - {weapon: plasma-missile, battery: 3, missiles: 16}
mines: {kind: gravitic-mine, count: 8, defenses: [displacer, magnetic-field, particle-field]}
chaff: 16
crew: 160
grade: expert
printed: {grade: expert, initiative: 8}  # where the stat block departs from the formulas
