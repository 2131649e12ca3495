"""A humanoid made of Dynamixel servos."""
