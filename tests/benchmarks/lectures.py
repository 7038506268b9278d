"""Trees, comparisons and the worked step."""

import statistics
from functools import partial

import numpy as np

import linviz
from tests.benchmarks.driving import driving
from tests.benchmarks.timing import best, row
from tests.benchmarks.window import EDITS, frame_rate


def table(rows, features=2):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    return X, np.sin(2 * X[:, 0]) + X[:, -1] + 0.3 * rng.normal(size=rows)


def in_the_window(what, scene, commands=()):
    with driving(scene) as driver:
        for command in commands:
            driver.window.menus.actions[command].trigger()
        driver.settle()
        times = []
        for n in range(7):
            times.append(driver.to_picture(partial(driver.session.edit, "", partial(EDITS["a point"], n=n), "drag")))
            driver.settle()
        row(f"{what}: a point to the picture", statistics.median(times))
        row(f"{what}: a frame", frame_rate(driver, 2), at_most=1 / 59)
        row(f"{what}: longest stall", driver.stall(partial(driver.session.seek, 7)), at_most=0.05)


def main():
    for model in ("tree", "tree:depth=6,cuts=32"):
        for search in ("random-search", "annealing"):
            scene = linviz.make_scene(*table(300), model=model, optimizers=search, steps=10_000)
            row(f"{model}: 10,000 steps of {search}", best(partial(linviz.run, scene), 3), at_most=1)
    for rows, features in ((300, 2), (1_000_000, 2), (300, 8), (1_000_000, 8)):
        scene = linviz.make_scene(*table(rows, features), model="tree")
        row(f"a tree's default run and optimum, {rows:,} × {features}", best(partial(linviz.run, scene), 2))
    in_the_window("a tree", linviz.make_scene(*table(300), model="tree", optimizers="annealing", steps=1000))
    in_the_window("three degrees", linviz.make_scene("curve", vary="degree=1,3,9", steps=1000))
    in_the_window("three λ", linviz.make_scene("line", vary="lambda=0,10,100", steps=1000))
    in_the_window("the worked step", linviz.make_scene("six-points", steps=1000), ["panel-step"])
    many = linviz.make_scene(*table(300, 100), steps=1000, optimizers="adam")
    in_the_window("100 weights worked out", many, ["panel-step", "explain"])
