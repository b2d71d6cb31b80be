"""Walks one way, which its data file names."""

import pathlib

import compass

WAY = int((pathlib.Path(__file__).parent / "way.txt").read_text())


def step():
    return compass.EAST if WAY else -1
