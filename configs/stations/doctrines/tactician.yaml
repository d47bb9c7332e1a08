ruleset: stations
stations:
  command: [repair, assume-leadership]
  computer: [repair, automate-station, identify-weakness]
  engine: [repair, power-engines]
  shield: [repair, {when: shield_gap >= 8, order: replenish-shields}]
  helm: [repair, rapid-reversal, fly, close-in]
  gunner: [repair, fire-weapon, overclock-weapon, load-weapon]
