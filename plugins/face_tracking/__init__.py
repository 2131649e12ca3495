"""Finds faces and turns the head to one."""
