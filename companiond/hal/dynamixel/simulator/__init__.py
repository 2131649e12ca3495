"""A Dynamixel robot that speaks Protocol 2.0 behind a pty, with MuJoCo for its body."""
