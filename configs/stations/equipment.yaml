# Our own weapons, ammunition and shields: the crew text gives none.
# A ship file adds to these, or replaces one, with the same keys under `equipment:`.
weapons:
  light-blaster: {damage: 2d8 radiant, range: 800/1600, recharge: 1}
  twin-blaster: {damage: 3d8 radiant, range: 1000/2000, recharge: 1}
  lance-cannon: {damage: 5d8 radiant, range: 1400/2800, recharge: 2}
  siege-cannon: {damage: 9d8 radiant, range: 1600/3200, recharge: 3}
  arc-projector: {damage: 3d6 lightning, range: 500/1000, recharge: 1}
  ion-lash: {damage: 2d6 lightning, range: 800/1600, recharge: 2, disabling_dc: 13}
  cutting-beam: {damage: 14 radiant, range: 700, recharge: 1, focusing: true}
ammunition:
  rocket: {kind: rocket, damage: 3d6 piercing, range: 600/1200, load: 1}
  torpedo: {kind: torpedo, damage: 4d10 piercing, range: 1500/3000, load: 2}
  seeker: {kind: seeker, damage: 6d6 fire, range: 2000, load: 2, load_ability: wisdom, save_dc: 14}
  flak: {kind: flak, damage: 2d6 piercing, range: 400, load: 1, save_dc: 13}
  flare: {kind: flare, load: 1, load_ability: wisdom}
  mine: {kind: mine, damage: 4d8 force, range: 300, load: 2, save_dc: 13}
shields:
  none: {points: 0, recovery: 0}
  fighter-screen: {points: 6, recovery: 2, type: radiant}
  bomber-screen: {points: 8, recovery: 2, type: radiant}
  debris-guard: {points: 12, recovery: 3, type: piercing}
  light-screen: {points: 12, recovery: 3, type: radiant}
  patrol-screen: {points: 15, recovery: 4, type: radiant}
  heavy-screen: {points: 20, recovery: 5, type: radiant}
  capital-screen: {points: 30, recovery: 6, type: radiant}
