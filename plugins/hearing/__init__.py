"""Hears the person."""
