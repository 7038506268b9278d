"""Sentences that send the user to a control. They are left out where a lesson has taken that control away."""

from collections.abc import Collection

TRY_A_SEARCH = "Try a search method."
ANY_PENALTY = "Any λ > 0 gives one."
WIDER_PENALTY = "The penalty must cover them to give one."
NO_SCALING = "The scaling “none” keeps those."
START_ELSEWHERE = "Start elsewhere."
CHOOSE_SQUARED = "The loss “squared” fits them as numbers."
CHOOSE_SOFTMAX = "If these are classes, choose the loss “softmax”."

_CONTROLS = {
    TRY_A_SEARCH: ("method", "optimizer"),
    ANY_PENALTY: ("penalty",),
    WIDER_PENALTY: ("penalty",),
    NO_SCALING: ("features",),
    START_ELSEWHERE: ("start",),
    CHOOSE_SQUARED: ("loss",),
    CHOOSE_SOFTMAX: ("loss",),
}


def followable(note: str, locked: Collection[str]) -> str:
    """`note` without the advice that cannot be followed."""
    for sentence, controls in _CONTROLS.items():
        if any(control in locked for control in controls):
            note = note.replace(f" {sentence}", "")
    return note
