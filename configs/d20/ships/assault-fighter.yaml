ruleset: d20
name: Assault Fighter
description: A stealthy fighter with missiles for larger prey.
type: ultralight
size: gargantuan
length: 32
hit_dice: 9
armor: deflective
engine: induction-engine
sensors: class-v
targeting: improved
defenses: [improved-damage-control, stealth-screen]
comms: [mass-transceiver, radio-transceiver]
weapons:
  - {weapon: particle-beam, linked: 2}
  - {weapon: plasma-missile, missiles: 8}
crew: 1
grade: ace
printed: {autopilot_defense: 6, grapple: 8}  # where the stat block departs from the formulas
