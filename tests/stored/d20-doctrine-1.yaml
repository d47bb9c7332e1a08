ruleset: d20
description: >
  Closes until no gun has a range penalty, aids the gunners, fires at the enemy that is
  nearest to breaking, and rams ships that are too small to survive it.
stations:
  commander:
    - {when: inspired <= 1, order: inspire, target: gunner, because: the gunners can use a speech}
    - {when: held, order: aid, target: pilot, because: we have to break free}
    - {when: [nearest.ram_risk < 90, nearest.ram_damage > 100, nearest.range <= 12, must_defeat],
       order: aid, target: pilot, because: a ram would finish it}
    - {order: aid, target: gunner, because: every hit counts}
    - {order: aid, target: engineer, because: there is no shot to help with}
  passenger:
    - {when: inspired <= 1, order: inspire, target: gunner, because: the gunner can use a speech}
    - {order: repel-boarders, because: they have hold of us}
    - {order: coordinate, target: gunner, because: a little direction helps the guns}
  sensor operator:
    - {order: call-for-help, because: there are friends within call}
    - {order: jam, because: they must not call for help}
    - {when: held, order: aid-pilot, because: we have to break free}
    - {when: [nearest.ram_risk < 90, nearest.ram_damage > 100, nearest.range <= 12, must_defeat],
       order: aid-pilot, because: a ram would finish it}
    - {order: aid-gunner, because: every hit counts}
    - {when: has_operator, order: scan, because: there is no shot to help with}
  copilot:
    - {when: copilot_is_operator, order: pass, because: the sensors take both actions}
    - {when: held, order: aid-pilot, because: we have to break free}
    - {when: holding, order: aid-pilot, because: we have to keep hold}
    - {order: aid-pilot, because: there may be close flying to do}
  pilot:
    - {when: must_escape, order: escape, because: we cannot run while they hold us}
    - {when: must_escape, order: jump, because: we can jump clear}
    - {when: must_escape and nearest.range <= 1, order: withdraw, because: it provokes nothing}
    - {when: must_escape, order: surge-away, because: distance is our armor until we can jump}
    - {when: held and not holding, order: escape, because: they may board us}
    - {when: must_capture, order: board, because: we want the ship whole}
    - {when: disabled, order: pass, because: anything more would break us apart}
    - {when: must_capture and target.boarding_edge >= 4, order: tractor, target: weakest,
       because: we outnumber them and want the ship whole}
    - {when: must_capture and target.boarding_edge >= 4, order: grapple, target: weakest,
       because: we outnumber them and want the ship whole}
    - {when: target.ram_risk < 90 and target.ram_damage > 100 and not must_capture, order: ram,
       because: we should survive the collision and they should not}
    - {when: guns == 0 and not must_capture, order: total-defense, because: we have nothing to fire}
    - {when: nearest.past_long > 24, order: surge-toward, because: they are too far off to hit}
    - {when: type >= 1 and nearest.type >= 1, order: launch-decoy,
       because: it spoils their aim for as long as it lasts}
    - {when: [expected_damage == 0, guns > 0, nearest.past_long <= 0, not must_escape],
       order: close-in, because: something is in the way of our guns}
    - {when: [nearest.past_close > 0, nearest.past_long <= 24, not must_escape], order: engage,
       target: nearest, because: every gun should be free of range penalties}
    - {when: type >= 1 and not in_chaff and nearest.past_close <= 0, order: deploy-chaff,
       because: it confuses their missiles}
  gunner:
    - {when: disabled, order: pass, because: a shot would break us apart}
    - {when: must_escape and speed > 0, order: pass, because: we are running}
    - {when: nearest.past_long > 24 and speed > 0, order: pass, because: the ship is surging}
    - {when: target.decoy and weapon.missiles == 0, order: shoot-decoy,
       because: it spoils every shot we fire}
    - {when: target.defense >= 17, order: autofire, because: it is too nimble to aim at}
    - {when: guns <= 2 and target.past_close <= 4 and not target.crowded, order: fire-twice,
       target: weakest, because: two shots from the best gun beat one from each}
    - {when: guns <= 2, order: fire-twice, target: nearest, because: it is the best shot we have}
    - {when: target.past_close <= 4 and not target.crowded, order: fire, target: weakest,
       because: it is nearest to breaking}
    - {order: fire, target: nearest, because: it is the best shot we have}
  engineer:
    - {when: disabled, order: damage-control, because: one hit point gets us going}
    - {when: repair >= 7, order: jury-rig, target: sensors, because: we are firing blind}
    - {when: repair >= 9, order: jury-rig, target: weapons, because: a gun is out}
    - {when: repair >= 9, order: jury-rig, target: targeting, because: the guns are off their aim}
    - {when: repair >= 9, order: jury-rig, target: defenses, because: a defense is down}
    - {when: repair >= 12, order: jury-rig, target: engines, because: the engines are limping}
    - {when: speed == 0 and repair >= 5, order: jury-rig, target: engines, because: we are adrift}
    - {when: repair >= 9 and health > 90 and has_engineer, order: jury-rig,
       because: the hull can wait}
    - {order: damage-control, because: the hull is damaged}
  systems engineer:
    - {order: jury-rig, because: it is their department}
