"""The groups of settings that a lesson or an exercise can take away from students."""

from typing import Literal

Control = Literal["data", "features", "loss", "penalty", "method", "optimizer", "steps", "start", "view"]

CONTROL_TITLES: dict[Control, str] = {
    "data": "Data",
    "features": "Degree, scaling",
    "loss": "Loss",
    "penalty": "λ, penalty",
    "method": "Which optimizer",
    "optimizer": "η, its settings",
    "steps": "Steps, seed",
    "start": "Start, pins",
    "view": "Plane, curve",
}
