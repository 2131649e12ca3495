# companiond's settings. Every value here is the default, so keep only the lines that you change.
# `companiond config check` names the line of any mistake.

# What the companion runs on. `desktop` is this computer's microphone, speaker and camera.
# The robots are `op3`, `nao` and `pepper`: see docs/robots.md.
body: desktop
# Drive a simulator in place of the robot.
simulate: false

robot:
  name: Robin
  # What wakes it after "go to sleep", with or without its name.
  wake_phrase: wake up

person:
  # What the robot calls them. All that is stored belongs to this name.
  name:
  # elder, child or standard. It sets the manner of speaking.
  profile: elder
  # The number that the robot tells them to call, such as 999, 911 or 112. It never dials itself.
  emergency_number:

# When the robot does not speak first, or `off`. A reminder set for one of these hours is still given.
quiet_hours: 22:00-7:00

devices:
  # `default`, or a number or part of a name from `python -m sounddevice`.
  microphone: default
  speaker: default
  # The N of /dev/videoN, or a path.
  camera: 0
  # How wide its view is.
  camera_degrees: 65

# No plugin can exceed these.
limits:
  max_speed: 2.0         # radians a second; up to 3 with a max_acceleration of 43 or more
  max_acceleration: 30   # enough to stop from max_speed within 0.07 s
  # Which of stand, sit and travel the robot may do without being asked,
  unasked: []
  # and which it may not do even when asked. On a table, write [stand, travel].
  never: []

# The OP3, or another Dynamixel humanoid. See docs/op3.md.
dynamixel:
  port: /dev/ttyUSB0   # better: its name under /dev/serial/by-id, which survives replugging
  robot: op3           # or the path of a YAML file that describes another robot
  offsets: {}          # degrees that a joint reads when truly at zero, such as {l_knee: 1.5}
  realtime: true       # ask for real-time priority for the joint loop

# NAO and Pepper: see docs/nao-and-pepper.md.
naoqi:
  address: ""           # the robot says it when its chest button is pressed once
  user: nao
  password: ""          # only for a NAOqi that asks for a login; it turns on TLS and port 9503
  voice: piper          # or robot: its own voice, during which it cannot hear
  sound_buffer_s: 0.12  # sound sent ahead; more for a poor network, from 0.06 to 0.5
  camera_width: 320     # or 640, which needs a cable or fast Wi-Fi
  camera_fps: 10

models:
  # `small` picks quicker and plainer models, for weak boards.
  set: default
  # Cores for the models. Empty means all of them, up to four.
  threads:

# Every installed plugin runs, unless its section says `enabled: false`.
plugins:
  safety:
    # Seconds of silence, after the robot asks whether help is needed, before it alerts someone.
    answer_wait_s: 20
    # Helplines for the robot to name, written as they should be said.
    crisis_line:   # for example: the Samaritans on 116 123
    abuse_line:    # for example: Childline on 0800 1111

  hearing:
    # Another Whisper model: a Hugging Face name or a folder.
    model:
    # Seconds of silence after a finished sentence before the robot answers.
    # Empty means that it starts quick and learns this person's pauses.
    wait_s:
    # Seconds of silence allowed in the middle of a sentence.
    unfinished_wait_s: 4
    # Turn this off only if the microphone cancels echo itself.
    echo_cancellation: true

  chat:
    # Another Llama-shaped chat model: a Hugging Face name or a folder.
    model:
    # 0 gives the likeliest reply every time. Higher is more varied and less sensible.
    temperature: 0.3
    # An OpenAI-compatible server, such as llama.cpp, Ollama or vLLM. The conversation is sent to
    # it. The embedded model answers whenever it is down.
    server:
      url:      # for example http://localhost:8080/v1
      model:    # empty means the first that the server lists
      api_key:

  tts:
    # Another Piper voice: a name such as en_GB-cori-high, an .onnx file or a folder.
    voice:
    # Where the voice starts. The person can ask for louder, quieter, slower or faster.
    volume: 1.0   # 0.25 to 3
    pace: 1.0     # 0.6 to 1.4
    # Words to pronounce differently. Shown text keeps its spelling.
    respell:
      # Siobhan: Shivawn

  motion:
    # The full path of a file of your own moves. See docs/motion.md.
    moves:
    # Small motions while it listens and talks, and a nod when it is touched.
    lifelike: true
    # Green while it listens, amber while it thinks and blue while it speaks.
    lights: true

  face_tracking:
    greeting: "Hello! It's nice to see you."  # "" for none
    wave: true                 # with the greeting, on a body that can
    away_minutes: 10           # how long nobody must be seen or heard before the next greeting
    look_around: true          # when nobody is in view, outside the quiet hours
    look_around_every_s: 60    # the rest between looks
    camera_on_head: true       # false for a camera that does not turn with the head

  alerts:
    # Who is told when something is wrong, in order. With none, nobody is told.
    # Each `url` is an Apprise URL, and a secret. `companiond alerts test` tries them all.
    contacts:
      # - name: Anna    # the robot says this name aloud
      #   url: mailtos://robot:PASSWORD@example.org?to=anna@example.org
      # - name: Ben
      #   url: ntfys://ntfy.example.org/TOPIC
    # Who alone is told of a disclosure of abuse, written like `contacts`. Never a carer.
    safeguarding:
    # An emergency that nobody acknowledges in this time goes on to the next contact.
    escalate_minutes: 5
    # Repeats within this time are one alert.
    merge_minutes: 10
    # Alert when the microphone or speaker has failed, or heard dead silence, for this long.
    deaf_minutes: 10
    silent_minutes: 60
    # Fetched regularly while all is well, so that a monitor elsewhere notices a dead robot.
    heartbeat_url:
    heartbeat_minutes: 5

  attention:
    # Learn how the person sounds, so that they need not say the robot's name over a television.
    # Only averages are stored, never sound. false deletes them.
    learn_voice: true

  transcripts:
    # Days for which what was said to the robot, and its answer, are kept. 0 keeps none.
    keep_days: 7

  secrets:
    # Keeps a PIN, password or code that the person says out of everything that is stored.
    enabled: true

  honesty:
    # Checks every generated sentence before it is spoken. Without it the model promises anything.
    enabled: true

  memory:
    # With this many facts kept, it learns no more until some are forgotten, and `status` says so.
    max_facts: 10000

  reminders:
    # Besides those set by voice or with `companiond reminders add`.
    schedule:
      # - text: Take your heart pills
      #   at: [8:30, 8.30pm]
      # - text: Put the bins out
      #   at: 18:00
      #   days: [mon, thu]   # or `date: 2031-03-01` for once. Left out, it is daily.
      #   important: true    # waits for an answer, as medicine does anyway
    # When to ask how they are: one time, several, or `off`. Empty means 10:00 for an elder only.
    check_in:
    # An unanswered important reminder or check-in is asked again this often,
    repeat_minutes: 10
    # and after this long a contact is alerted.
    alert_minutes: 30
