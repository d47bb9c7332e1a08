ruleset: d20
name: Courier
description: A light carrier of messages and a few passengers.
type: ultralight
size: gargantuan
length: 45
hit_dice: 8
armor: polymeric
engine: ion-engine
sensors: class-ii
targeting: standard
defenses: [damage-control]
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - laser
crew: 4
grade: trained
printed: {speed: 6}  # where the stat block departs from the formulas
