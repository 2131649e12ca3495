"""Moves, and the motion that goes with talking."""
