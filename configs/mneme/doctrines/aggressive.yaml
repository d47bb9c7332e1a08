ruleset: mneme
description: Closes, and gives up every defence for a better shot.
stations:
  captain:
    - {order: inspire, because: the crew is shaken}
    - {when: not captain_is_pilot, order: command, target: attack, because: everything into the attack}
  navcomm:
    - {when: not captain_is_navcomm and not has_lock, order: sensor-lock, because: a lock helps every shot}
    - {when: not captain_is_navcomm, order: sensor-targeting, because: it helps the first shot}
  engineer:
    - {order: start-up, because: we cannot fight in the dark}
    - {when: sensor_damage >= 2, order: damage-control, target: sensors, because: we must see to shoot}
    - {order: damage-control, target: weapons, because: every gun counts}
    - {when: nearest.range > 9, order: red-line, because: it is too far away}
    - {order: optimize, target: gunner, because: it helps the first shot}
  pilot:
    - {when: pilot_is_gunner and nearest.range <= 1, order: pass, because: it is time to fire}
    - {when: pilot_is_gunner, order: burn-to-close, because: our guns reach no further}
    - {when: sensor_damage >= 3 and allies > 0, order: ram, because: "we are blind, and our friends can finish it"}
    - {when: sensor_damage >= 3, order: dock, because: without sensors we can only fight alongside}
    - {when: sensor_damage >= 3, order: burn-to-close, because: without sensors we must close}
    - {order: burn-to-short, because: nearer is easier}
    - {when: sensor_damage < 3 and morale >= 0 and nearest.range == 1 and not pilot_is_gunner, order: focus, because: "line up the shot, and never mind dodging"}
    - {order: attack-run, because: it helps every shot}
    - {when: missiles == 0 and pilot_is_gunner and nearest.range == 1, order: maneuver-closer, because: nearer is easier}
  gunner:
    - {when: weapon.hit_chance > 0 and morale >= 0 and not pilot_is_gunner, order: focus, because: Effect adds to damage}
    - {order: attack, because: it is the nearest}
    - {order: attack-after-moving, because: the pilot is bringing it to bear}
  passenger:
    - {order: board, because: we are alongside}
    - {order: take-function, because: the post is empty}
