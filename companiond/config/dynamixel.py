"""The `dynamixel` section of the config."""
