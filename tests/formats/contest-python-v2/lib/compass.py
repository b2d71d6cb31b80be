"""A module of the staff's."""

EAST = 2
