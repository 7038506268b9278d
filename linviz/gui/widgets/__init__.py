"""The parts that the window, its docks and its dialogs are made of."""
