ruleset: stations
description: Masses its fire with advantage, evades when it has that already, and plays to its objective.
stations:
  command:
    - {when: command_crewed, order: repair, because: the station is disabled}
    - when: command_crewed and not helm_crewed
      order: move
      target: helm
      because: somebody has to fly the ship
    - when: command_crewed and target.health <= 25 and not target.demanded
      order: open-communications
      because: it is battered enough to surrender
    - when: command_crewed and best_reach < 1
      order: issue-orders
      because: nothing is in range, and orders speed the loading
    - {when: command_crewed, order: assume-leadership, because: a good roll will serve every gun}
  computer:
    - {order: repair, because: the station is disabled}
    - when: idle_bays >= 1 and best_reach >= 1
      order: automate-station
      because: a bay has no gunner
    - when: target.scanned < 1 and target.health <= 50 and attacks_ready < 1
      order: scan-target
      because: we need to know how near it is to giving up
    - when: target.range <= 10
      order: identify-weakness
      target: lowest hit_points
      because: it is the nearest to breaking
    - {order: identify-weakness, because: it is the nearest enemy}
  engine:
    - {order: repair, because: nothing works without the engine}
    - {when: located, order: power-engines, because: they know where we are}
    - {when: nearest.present and nearest.range <= 14, order: power-engines, because: it is time to strike}
    - {when: round >= 3, order: power-engines, because: they are not coming to us}
    - {when: must_escape, order: power-engines, because: we cannot leave without power}
    - when: engine_crewed and not helm_crewed and not command_crewed
      order: move
      target: helm
      because: somebody has to fly the ship
    - when: engine_crewed and powered and not must_escape
      order: move
      target: gunner
      because: another gun is worth more than a little speed
    - when: must_escape and engineer_hit_points > 8 and not leap_progress
      order: vent-engines
      because: we need all the speed there is
    - when: must_hold and nearest.present and nearest.range < 25 and engineer_hit_points > 8
      order: vent-engines
      because: we want more room
    - when: nearest.withdrawing and nearest.excess_range > 0 and engineer_hit_points > 8
      order: vent-engines
      because: it is getting away
    - {when: engine_crewed, order: boost-engines, because: speed costs nothing}
    - {when: cockpit and best_reach < 1, order: boost-engines, because: there is nothing to shoot at yet}
  shield:
    - {when: shield_crewed, order: repair, because: the shield cannot recover}
    - {when: shield_gap >= 26, order: replenish-shields, target: level 3, because: the shield is all but gone}
    - {when: shield_gap >= 17, order: replenish-shields, target: level 2, because: the shield is far down}
    - {when: shield_gap >= 5, order: replenish-shields, because: the shield has room for a spell}
    - when: shield_crewed and not shielder_slots
      order: move
      target: gunner
      because: there are no spells left to cast, and a bay has no gunner
    - {when: shield_crewed, order: optimize-shields, because: it may double the recovery}
  helm:
    - {when: helm_crewed, order: repair, because: the helm is disabled}
    - {when: must_escape and leap_progress, order: interstellar-leap, because: the leap is under way}
    - when: must_escape and nearest.speed_edge < 1
      order: interstellar-leap
      because: we cannot outrun them
    - when: must_escape and nearest.range >= 60
      order: interstellar-leap
      because: we have won the time for it
    - when: must_escape and round >= 5 and nearest.range < 30
      order: interstellar-leap
      because: running is not working
    - {when: must_escape, order: forward-charge, because: we have to get away}
    - when: must_hold and nearest.speed_edge >= 0 and enemies
      order: forward-charge
      because: we have only to last, and they cannot catch us
    - {when: not enemies, order: fly, because: there is nobody in sight}
    - {when: nearest.hidden, order: fly, because: we have to get close to see it}
    - {when: best_reach < 1, order: forward-charge, because: no weapon reaches yet}
    - when: nearest.exposed and best_reach >= 2 and nearest.excess_range <= 5
      order: evasive-maneuvers
      because: we have the advantage already
    - when: attacks_ready >= 1 and target.range <= 10
      order: rapid-reversal
      target: lowest hit_points
      because: our guns are ready, and it is the nearest to breaking
    - {when: attacks_ready >= 1, order: rapid-reversal, because: our guns are ready}
    - {when: nearest.excess_range > 3, order: rapid-reversal, because: we have ground to make up}
    - {order: evasive-maneuvers, because: no shot needs lining up}
    - when: must_hold and nearest.speed_edge >= 0
      order: stop-at
      target: 3500 feet
      because: that is out of their range, but still in the fight
    - {when: nearest.hidden, order: stop-at, target: 500 feet, because: it has to be in sight}
    - {when: nearest.withdrawing, order: stop-at, target: 0 feet, because: it will not stay where it is}
    - {when: must_escape, order: pull-away, because: we have to get away}
    - when: target.range <= 16 and not must_hold
      order: keep-range
      target: lowest hit_points
      because: it is the nearest to breaking
    - {order: keep-range, because: that is where our weapons do best}
    - {when: must_escape, order: fall-back, because: we have to get away}
    - {order: press-on, because: they are somewhere ahead}
  gunner:
    - {when: not weapon.crewed and not weapon.best_idle, order: pass}
    - {order: repair, because: the bay is disabled}
    - when: weapon.crewed and enemies > 1 and target.range <= 10
      order: aim
      target: lowest hit_points
      because: it is the nearest to breaking
    - when: target.range <= 10
      order: fire-weapon
      target: lowest hit_points
      because: it is the nearest to breaking
    - {order: fire-weapon, because: it is the nearest enemy}
    - {order: overclock-weapon, because: the weapon is not charged}
    - {order: load-weapon, because: the tube is not loaded}
    - {when: weapon.kind >= 1 and not weapon.rounds, order: move, target: gunner, because: this tube is out of ammunition}
    - {when: weapon.crewed and not weapon.steps_left, order: track-target, because: it is out of range for now}
