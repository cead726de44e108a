# Any player's EMP gun sways the flower, scares the animal and turns the radio off.
# The gun's power of 0.6 counts as true, so the inverter only ever sends the radio false.
format: 1
nodes:
  gun: {kind: object, tag: player}
  split: {kind: hub}
  flip: {kind: invert}
  flower: {kind: object, name: flower}
  animal: {kind: object, name: animal}
  radio: {kind: object, name: radio}
wires:
  - gun.emp -> split.in
  - split.out -> flower.sway
  - split.out -> animal.scare
  - split.out -> flip.in
  - flip.out -> radio.power
