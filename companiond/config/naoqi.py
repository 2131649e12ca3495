"""The `naoqi` section of the config."""
