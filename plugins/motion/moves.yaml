# The built-in moves. An owner's file has the same form: see docs/motion.md.
# Angles are degrees, and a hand goes from 0 (shut) to 1 (open).
# Where a posture is a list, the first entry is for an elbow that bends forwards (NAO, Pepper),
# and the second for one that hinges sideways (OP3).

postures:
  wave_out:
    - {right_shoulder_pitch: 85, right_shoulder_roll: 25, right_arm_twist: 22, right_elbow: 70,
       right_wrist: -70, right_hand: 1}
    - {right_shoulder_roll: 95, right_elbow_out: 40}
  wave_in:
    - {right_shoulder_pitch: 85, right_shoulder_roll: 20, right_arm_twist: -12, right_elbow: 70,
       right_wrist: -70, right_hand: 1}
    - {right_shoulder_roll: 100, right_elbow_out: 72}
  chin_down: {head_pitch: -13}
  chin_up: {head_pitch: 4}
  glance_left: {head_yaw: 16}
  glance_right: {head_yaw: -16}
  far_left: {head_yaw: 50}
  far_right: {head_yaw: -50}
  bowed: {lean: 14, head_pitch: -20}
  pointing:
    - {right_shoulder_pitch: 85, right_shoulder_roll: 20, right_arm_twist: 0, right_elbow: 6,
       right_hand: 0.8}
    - {right_shoulder_pitch: 85, right_shoulder_roll: 25, right_elbow_out: -5}
  hand_offered:
    - {right_shoulder_pitch: 35, right_shoulder_roll: 10, right_arm_twist: 0, right_elbow: 50,
       right_wrist: 40, right_hand: 1}
    - {right_shoulder_pitch: 62, right_shoulder_roll: 30, right_elbow_out: -30}
  hand_dipped:
    - {right_shoulder_pitch: 32, right_shoulder_roll: 10, right_arm_twist: 0, right_elbow: 42,
       right_wrist: 40, right_hand: 1}
    - {right_shoulder_pitch: 52, right_shoulder_roll: 30, right_elbow_out: -30}
  arms_high:
    - {both_shoulder_pitch: 145, both_shoulder_roll: 28, both_arm_twist: 0, both_elbow: 15,
       both_hand: 1, head_pitch: 10}
    - {both_shoulder_roll: 130, both_elbow_out: 15, head_pitch: 10}
  arms_pumped:
    - {both_shoulder_pitch: 122, both_shoulder_roll: 28, both_arm_twist: 0, both_elbow: 45,
       both_hand: 1, head_pitch: 5}
    - {both_shoulder_roll: 105, both_elbow_out: 45, head_pitch: 5}
  pondering:
    - {right_shoulder_pitch: 55, right_shoulder_roll: 8, right_arm_twist: -30, right_elbow: 75,
       right_hand: 0.3, head_yaw: 15, head_pitch: 12}
    - {right_shoulder_pitch: 80, right_shoulder_roll: 30, right_elbow_out: -75,
       head_yaw: 15, head_pitch: 12}
  hand_on_heart:
    - {right_shoulder_pitch: 35, right_shoulder_roll: 12, right_arm_twist: -50, right_elbow: 70,
       right_hand: 0.8, head_pitch: -10}
    - {right_shoulder_pitch: 55, right_shoulder_roll: 35, right_elbow_out: -75, head_pitch: -10}
  breathed_in:
    - {both_shoulder_roll: 35, both_elbow: 20, both_hand: 0.9, head_pitch: 10}
    - {both_shoulder_roll: 72, both_elbow_out: -20, head_pitch: 10}
  sway_left:
    - {left_shoulder_pitch: 60, right_shoulder_pitch: 20, both_shoulder_roll: 22, both_elbow: 60,
       head_yaw: 12}
    - {left_shoulder_roll: 95, right_shoulder_roll: 55, left_elbow_out: 15, right_elbow_out: -30,
       head_yaw: 12}
  sway_right:
    - {left_shoulder_pitch: 20, right_shoulder_pitch: 60, both_shoulder_roll: 22, both_elbow: 60,
       head_yaw: -12}
    - {left_shoulder_roll: 55, right_shoulder_roll: 95, left_elbow_out: -30, right_elbow_out: 15,
       head_yaw: -12}

moves:
  stand:
    doing: stand up
    stance: stand
    phrases: [stand, stand up, stand back up, get on your feet, get to your feet]
  sit:
    doing: sit down
    stance: sit
    phrases: [sit, sit down, sit back down, take a seat, have a seat]
  limp:
    doing: turn my motors off
    stance: limp
  arms_down:
    doing: put my arms down
    phrases: [put your arm down, put your arms down, put your hand down, put your hands down,
              lower your arm, lower your arms, arms down]
    steps:
      - {posture: rest, seconds: 1.5}
  wave:
    needs: [right_shoulder_roll]
    # A speech recogniser often writes "waive".
    phrases: [wave, waive, wave hello, wave goodbye, wave bye bye, wave back, wave your hand,
              wave your arm, give me a wave, give us a wave, do a wave]
    steps:
      - {posture: wave_out, seconds: 1.2}
      - {posture: wave_in, seconds: 0.6}
      - {posture: wave_out, seconds: 0.6}
      - {posture: wave_in, seconds: 0.6}
      - {posture: wave_out, seconds: 0.6}
  nod:
    phrases: [nod, nod your head, nod yes, give me a nod]
    steps:
      - {posture: chin_down, seconds: 0.5}
      - {posture: chin_up, seconds: 0.45}
      - {posture: chin_down, seconds: 0.45}
      - {posture: rest, seconds: 0.5}
  shake_head:
    doing: shake my head
    phrases: [shake your head, shake your head no]
    steps:
      - {posture: glance_left, seconds: 0.5}
      - {posture: glance_right, seconds: 0.65}
      - {posture: glance_left, seconds: 0.65}
      - {posture: rest, seconds: 0.5}
  bow:
    phrases: [bow, take a bow, do a bow, bow down, bow your head]
    steps:
      - {posture: bowed, seconds: 1.5, hold: 0.7}
  point:
    needs: [right_shoulder_pitch]
    phrases: [point, point ahead, point forward, point forwards, point your finger]
    steps:
      - {posture: pointing, seconds: 1.5, hold: 1.5}
  look_around:
    phrases: [look around, look round, look around the room, have a look around, turn your head,
              move your head]
    steps:
      - {posture: far_left, seconds: 1.5, hold: 0.5}
      - {posture: far_right, seconds: 2.5, hold: 0.5}
  offer_hand:
    doing: hold out my hand
    needs: [right_shoulder_pitch]
    phrases: [give me your hand, offer your hand, offer me your hand, hold out your hand,
              hold your hand out, hold my hand, shake my hand, shake hands]
    if_touched: shake_hand
    steps:
      - {posture: hand_offered, seconds: 1.8, hold: 5}
  shake_hand:
    doing: shake hands
    needs: [right_shoulder_pitch]
    steps:
      - {posture: hand_offered, seconds: 0.3}
      - {posture: hand_dipped, seconds: 0.6}
      - {posture: hand_offered, seconds: 0.6}
      - {posture: hand_dipped, seconds: 0.6}
      - {posture: hand_offered, seconds: 0.6, hold: 2}
  cheer:
    needs: [both_shoulder_roll]
    phrases: [cheer, give me a cheer, do a cheer, celebrate, raise your arms, put your arms up,
              put your hands up, lift your arms, move your arms]
    steps:
      - {posture: arms_high, seconds: 1.8}
      - {posture: arms_pumped, seconds: 0.6}
      - {posture: arms_high, seconds: 0.6, hold: 0.3}
  think:
    doing: strike a thinking pose
    phrases: [pretend to think, look thoughtful, show me how you think, do a thinking pose,
              do your thinking pose, show me your thinking pose]
    steps:
      - {posture: pondering, seconds: 1.6, hold: 2}
  comfort:
    doing: put my hand on my heart
    needs: [right_shoulder_pitch]
    phrases: [put your hand on your heart, show me you care]
    steps:
      - {posture: hand_on_heart, seconds: 2, hold: 2}
      - {posture: rest, seconds: 2}
  breathe:
    doing: move like slow breathing
    phrases: [breathe, take a deep breath, take deep breaths, show me how to breathe]
    steps:
      - {posture: breathed_in, seconds: 3.5, hold: 0.5}
      - {posture: rest, seconds: 4.5, hold: 0.5}
      - {posture: breathed_in, seconds: 3.5, hold: 0.5}
      - {posture: rest, seconds: 4.5}
  dance:
    needs: [both_shoulder_roll]
    phrases: [dance, do a dance, do a little dance]
    steps:
      - {posture: sway_left, seconds: 1.2}
      - {posture: sway_right, seconds: 0.9}
      - {posture: sway_left, seconds: 0.9}
      - {posture: sway_right, seconds: 0.9}
