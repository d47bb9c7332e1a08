ruleset: mneme
description: Plays to win, whatever the objective.
stations:
  captain:
    - {order: inspire, because: the crew is shaken}
    - {when: captain_is_pilot, order: pass, because: flying comes first}
    - {when: captain_is_navcomm and not has_lock, order: pass, because: the sensors come first}
    - {when: morale >= 0 and not captain_is_pilot and not captain_is_navcomm, order: focus, because: an order is worth giving well}
    - {when: guns > 0, order: coordinate, target: gunner, because: the first shot does the most harm}
    - {order: coordinate, target: pilot, because: all rests on the pilot}
  navcomm:
    - {when: captain_is_pilot and captain_is_navcomm, order: pass, because: flying comes first}
    - {when: captain_is_navcomm and has_lock, order: pass, because: the captain is busy}
    - {when: must_escape, order: plot-jump, because: we need a way out}
    - {order: disable-missiles, because: missiles are coming}
    - {order: break-lock, because: its lock helps every shot}
    - {when: not has_lock, order: sensor-lock, because: a lock helps every shot}
    - {order: jam, because: jamming protects our lock}
    - {when: not captain_is_navcomm and morale >= 0, order: sensor-targeting, because: it helps the first shot}
  engineer:
    - {order: start-up, because: we cannot fight in the dark}
    - {when: must_escape and jump_limit == 0, order: activate-jump, because: it is safe to jump}
    - {when: must_escape and structure < 50, order: activate-jump, because: we cannot last}
    - {when: power_damage >= 2, order: damage-control, target: power-plant, because: we have no power}
    - {when: sensor_damage >= 1, order: damage-control, target: sensors, because: we must see to shoot}
    - {order: damage-control, target: weapons, because: every gun counts}
    - {when: bridge_damage >= 2, order: damage-control, target: bridge, because: the bridge is out}
    - {when: drive_damage >= 1, order: damage-control, target: m-drive, because: we must keep moving}
    - {when: must_escape, order: red-line, because: every space counts}
    - {when: enemies == 1 and nearest.hits < 3 and not pilot_is_gunner, order: optimize, target: pilot, because: its first salvos are its worst}
    - {when: guns > 0, order: optimize, target: gunner, because: it helps the first shot}
    - {order: optimize, target: pilot, because: it helps the next dodge}
  pilot:
    - {when: must_escape, order: burn-away, because: we have only to get away}
    - {when: must_hold and nearest.thrust < 1, order: burn-away, because: time is on our side}
    - {when: guns == 0, order: burn-away, because: we have nothing to fight with}
    - {when: pilot_is_gunner and nearest.range <= 1, order: pass, because: it is time to fire}
    - {when: pilot_is_gunner, order: burn-to-close, because: our guns reach no further}
    - {when: pilot_is_gunner and nearest.range == 1, order: maneuver-closer, because: nearer is easier}
    - {when: sensor_damage >= 3 and allies > 0, order: ram, because: "we are blind, and our friends can finish this"}
    - {when: structure < 60 and allies > 0, order: ram, because: "we are lost anyway, and our friends can finish this"}
    - {when: sensor_damage >= 3, order: dock, because: without sensors we can only fight alongside}
    - {when: sensor_damage >= 3 and nearest.range > 1, order: burn-to-close, because: without sensors we must close}
    - {when: missiles == 0 and nearest.range > 1 and sand > 0, order: burn-to-close, because: our guns reach no further}
    - {when: nearest.range > 1, order: burn-to-short, because: Short range suits every weapon}
    - {when: missiles > 0 and sensor_damage < 2 and nearest.range == 0, order: maneuver-away, because: missiles need room}
    - {when: sand > 0 and nearest.range == 1, order: maneuver-closer, because: nearer is easier}
    - {when: enemies == 1 and nearest.hits < 11, order: prepare-bonus, because: one salvo is the danger}
    - {order: attack-run, because: it helps every shot}
    - {when: sensor_damage < 3 and morale >= 0, order: prepare, because: a second dodge}
  gunner:
    - {when: weapon.missile and weapon.guns > 0 and nearest.range == 0 and sensor_damage < 2 and morale >= 0, order: focus, because: the pilot is making room for a salvo}
    - {when: weapon.hit_chance > 0 and morale >= 0 and not pilot_is_gunner, order: focus, because: Effect adds to damage}
    - {when: target.locked, order: attack, because: we have a lock on it}
    - {order: attack, target: highest hits, because: it is the worst hurt}
    - {order: attack-after-moving, because: the pilot is bringing it to bear}
    - {when: weapon.defensive and weapon.hit_chance == 0, order: prepare-extra, because: there is nothing to shoot at}
    - {when: weapon.defensive and weapon.hit_chance == 0 and not pilot_is_gunner, order: prepare, because: one more defence}
  passenger:
    - {when: nearest.boarding_us, order: pass, because: the marines are needed at home}
    - {order: board, because: we are alongside}
    - {order: take-function, target: pilot, because: nobody is flying}
    - {order: take-function, because: the post is empty}
