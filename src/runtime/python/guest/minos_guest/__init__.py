"""The half of the Python runtime that runs in the player's process.

Nothing here is trusted: the referee keeps the clock, and checks every message.
"""
