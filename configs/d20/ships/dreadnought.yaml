ruleset: d20
name: Dreadnought
description: The largest warship, six squares on a side.
type: superheavy
size: colossal
length: 2750
hit_dice: 1200
armor: neutronite
engine: induction-engine
sensors: class-v
targeting: improved
defenses:
  - displacer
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
grappling: [tractor-beam]
weapons:
  - {weapon: heavy-mass-cannon, battery: 4}
  - {weapon: quantum-cannon, linked: 4}
  - {weapon: mass-reaction-missile, battery: 2, missiles: 60}
mines: {kind: gravitic-mine, count: 100, defenses: [displacer, magnetic-field, particle-field]}
chaff: 8
decoys: 8
crew: 2000
grade: expert
