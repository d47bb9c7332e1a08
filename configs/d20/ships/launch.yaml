ruleset: d20
name: Launch
description: A small boat, which also serves as an escape pod.
type: ultralight
size: huge
length: 24
hit_dice: 4
armor: polymeric
engine: ion-engine
sensors: class-ii
targeting: standard
comms: [laser-transceiver, radio-transceiver]
weapons:
  - laser
crew: 1
grade: trained
