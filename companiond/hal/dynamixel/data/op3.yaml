# The ROBOTIS OP3, from its maker's published figures. Angles are in degrees.
baud: 2000000
servo: xm430-w350
board: {id: 200, table: opencr}
battery: {empty: 10.5, low: 11.1, full: 12.6}  # volts
camera_degrees: 70.4

# `part` is what the robot calls the joint aloud. `max_speed` is in rad/s.
joints:
  r_sho_pitch: {id: 1, part: right shoulder, limits: [-90, 90], max_speed: 1.5}
  l_sho_pitch: {id: 2, part: left shoulder, limits: [-90, 90], max_speed: 1.5}
  r_sho_roll: {id: 3, part: right shoulder, limits: [-90, 54]}
  l_sho_roll: {id: 4, part: left shoulder, limits: [-54, 90]}
  r_el: {id: 5, part: right elbow, limits: [-90, 90]}
  l_el: {id: 6, part: left elbow, limits: [-90, 90]}
  r_hip_yaw: {id: 7, part: right hip, limits: [-81, 81], bears_load: true, max_speed: 0.55}
  l_hip_yaw: {id: 8, part: left hip, limits: [-81, 81], bears_load: true, max_speed: 0.55}
  r_hip_roll: {id: 9, part: right hip, limits: [-54, 54], bears_load: true, max_speed: 0.55}
  l_hip_roll: {id: 10, part: left hip, limits: [-54, 54], bears_load: true, max_speed: 0.55}
  r_hip_pitch: {id: 11, part: right hip, limits: [-72, 75], bears_load: true, max_speed: 0.55}
  l_hip_pitch: {id: 12, part: left hip, limits: [-75, 72], bears_load: true, max_speed: 0.55}
  r_knee: {id: 13, part: right knee, limits: [-145, 0], bears_load: true, max_speed: 1.2}
  l_knee: {id: 14, part: left knee, limits: [0, 145], bears_load: true, max_speed: 1.2}
  r_ank_pitch: {id: 15, part: right ankle, limits: [-81, 81], bears_load: true, max_speed: 0.55}
  l_ank_pitch: {id: 16, part: left ankle, limits: [-81, 81], bears_load: true, max_speed: 0.55}
  r_ank_roll: {id: 17, part: right ankle, limits: [-81, 81], bears_load: true, max_speed: 0.55}
  l_ank_roll: {id: 18, part: left ankle, limits: [-81, 81], bears_load: true, max_speed: 0.55}
  head_pan: {id: 19, part: neck, limits: [-85, 85]}
  head_tilt: {id: 20, part: neck, limits: [-75, 30]}

# A joint stands at offset + scale * source. One that bears load adds its angle in the stance.
follows:
  head_pan: {source: head_yaw}
  head_tilt: {source: head_pitch}
  l_sho_pitch: {source: left_shoulder_pitch, scale: -1}
  r_sho_pitch: {source: right_shoulder_pitch}
  l_sho_roll: {source: left_shoulder_roll, scale: -1, offset: 90}
  r_sho_roll: {source: right_shoulder_roll, offset: -90}
  l_el: {source: left_elbow_out}
  r_el: {source: right_elbow_out, scale: -1}
  # The ankles carry the hips back as the torso tips forwards, to keep the weight over the feet.
  l_hip_pitch: {source: lean, scale: -1.3}
  r_hip_pitch: {source: lean, scale: 1.3}
  l_ank_pitch: {source: lean, scale: -0.3}
  r_ank_pitch: {source: lean, scale: 0.3}

# The straight line between the stances must be safe all along. A joint not named is at zero.
# `reach` narrows what moves may do there; without one for `lean`, the legs keep still.
stances:
  stand:
    reach: {lean: [0, 15], left_shoulder_roll: [10, 144], right_shoulder_roll: [10, 144]}
    angles:
      {l_sho_pitch: -5, r_sho_pitch: 5, l_sho_roll: 45, r_sho_roll: -45,
       l_el: -45, r_el: 45, l_hip_roll: -2.5, r_hip_roll: 2.5,
       l_hip_pitch: -9, r_hip_pitch: 9, l_knee: 13, r_knee: -13,
       l_ank_pitch: 9, r_ank_pitch: -9, l_ank_roll: -1.3, r_ank_roll: 1.3}
  sit:
    # Any lower, and a hand could meet the floor and tip the robot over.
    reach: {left_shoulder_roll: [35, 144], right_shoulder_roll: [35, 144]}
    angles:
      {l_sho_pitch: -10, r_sho_pitch: 10, l_sho_roll: 47, r_sho_roll: -47,
       l_el: -45, r_el: 45, l_hip_roll: -2, r_hip_roll: 2,
       l_hip_pitch: -73, r_hip_pitch: 73, l_knee: 142, r_knee: -142,
       l_ank_pitch: 74, r_ank_pitch: -74, l_ank_roll: -2, r_ank_roll: 2}

# For the simulator only, in mm, g and kg mm². Each link hangs from the joint of its name.
# A box is a centre and half-sizes. The soles' are the maker's; the others are estimates.
links:
  torso:
    {mass: 1349, centre: [-15, 0, 66], inertia: [3405, 2969, 3173],
     box: [[-15, 0, 66], [50, 55, 66]]}
  r_sho_pitch:
    {parent: torso, at: [-1, -60, 111], axis: [0, -1, 0],
     mass: 12, centre: [0, -8, -2], inertia: [2, 4, 4]}
  l_sho_pitch:
    {parent: torso, at: [-1, 60, 111], axis: [0, 1, 0],
     mass: 12, centre: [0, 8, -2], inertia: [2, 4, 4]}
  r_sho_roll:
    {parent: r_sho_pitch, at: [19, -28.5, -10], axis: [-1, 0, 0],
     mass: 178, centre: [-18, -45, 0], inertia: [228, 30, 235], box: [[-18, -45, 0], [18, 55, 14]]}
  l_sho_roll:
    {parent: l_sho_pitch, at: [19, 28.5, -10], axis: [-1, 0, 0],
     mass: 178, centre: [-18, 45, 0], inertia: [228, 30, 235], box: [[-18, 45, 0], [18, 55, 14]]}
  r_el:
    {parent: r_sho_roll, at: [0, -90.4, 0], axis: [1, 0, 0],
     mass: 41, centre: [-19, -70, 4], inertia: [62, 12, 69], box: [[-19, -70, 0], [18, 70, 8]]}
  l_el:
    {parent: l_sho_roll, at: [0, 90.4, 0], axis: [1, 0, 0],
     mass: 41, centre: [-19, 70, 4], inertia: [62, 12, 69], box: [[-19, 70, 0], [18, 70, 8]]}
  r_hip_yaw:
    {parent: torso, at: [0, -35, 0], axis: [0, 0, -1],
     mass: 12, centre: [-2, 0, -8], inertia: [2, 4, 4]}
  l_hip_yaw:
    {parent: torso, at: [0, 35, 0], axis: [0, 0, -1],
     mass: 12, centre: [-2, 0, -8], inertia: [2, 4, 4]}
  r_hip_roll:
    {parent: r_hip_yaw, at: [-24, 0, -28.5], axis: [-1, 0, 0],
     mass: 179, centre: [4, 0, -12], inertia: [47, 125, 109], box: [[4, 0, -12], [38, 18, 22]]}
  l_hip_roll:
    {parent: l_hip_yaw, at: [-24, 0, -28.5], axis: [-1, 0, 0],
     mass: 179, centre: [4, 0, -12], inertia: [47, 125, 109], box: [[4, 0, -12], [38, 18, 22]]}
  r_hip_pitch:
    {parent: r_hip_roll, at: [24.1, -19, 0], axis: [0, -1, 0],
     mass: 115, centre: [1, 19, -84], inertia: [105, 96, 25], box: [[0, 19, -80], [15, 20, 40]]}
  l_hip_pitch:
    {parent: l_hip_roll, at: [24.1, 19, 0], axis: [0, 1, 0],
     mass: 115, centre: [1, -19, -84], inertia: [105, 96, 25], box: [[0, -19, -80], [15, 20, 40]]}
  r_knee:
    {parent: r_hip_pitch, at: [0, 0, -110.15], axis: [0, -1, 0],
     mass: 40, centre: [0, 22, -55], inertia: [37, 28, 15], box: [[0, 19, -45], [12, 22, 45]]}
  l_knee:
    {parent: l_hip_pitch, at: [0, 0, -110.15], axis: [0, 1, 0],
     mass: 40, centre: [0, -22, -55], inertia: [37, 28, 15], box: [[0, -19, -45], [12, 22, 45]]}
  r_ank_pitch:
    {parent: r_knee, at: [0, 0, -110], axis: [0, 1, 0],
     mass: 179, centre: [-20, 19, 12], inertia: [47, 125, 109]}
  l_ank_pitch:
    {parent: l_knee, at: [0, 0, -110], axis: [0, -1, 0],
     mass: 179, centre: [-20, -19, 12], inertia: [47, 125, 109]}
  r_ank_roll:
    {parent: r_ank_pitch, at: [-24.1, 19, 0], axis: [1, 0, 0],
     mass: 69, centre: [24, -10, -28], inertia: [40, 79, 116], box: [[24, -12.5, -26.5], [63.5, 39, 4]]}
  l_ank_roll:
    {parent: l_ank_pitch, at: [-24.1, -19, 0], axis: [1, 0, 0],
     mass: 69, centre: [24, 10, -28], inertia: [40, 79, 116], box: [[24, 12.5, -26.5], [63.5, 39, 4]]}
  head_pan:
    {parent: torso, at: [-1, 0, 136.5], axis: [0, 0, 1],
     mass: 12, centre: [2, 0, 8], inertia: [4, 2, 4]}
  head_tilt:
    {parent: head_pan, at: [10, 19, 28.5], axis: [0, -1, 0],
     mass: 136, centre: [2, -19, 28], inertia: [106, 87, 45], box: [[2, -19, 30], [25, 45, 30]]}
