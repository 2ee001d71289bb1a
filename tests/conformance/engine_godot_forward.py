"""Drives Godot with its Forward+ renderer."""

from functools import partial

import engine_godot

SETTING = engine_godot.SETTING
perform = partial(engine_godot.perform, renderer="forward_plus")
demo = partial(engine_godot.demo, renderer="forward_plus")
