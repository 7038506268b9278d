"""The sizes past which input is refused."""

MAX_ROWS = 2_000_000
MAX_FILE_BYTES = 1 << 30
MAX_SHEET_CELLS = 30_000_000
MAX_PARAMETERS = 200
# A network of the most layers and units has about 400; the rest is for its inputs and classes.
MAX_HIDDEN_LAYERS, MAX_UNITS, MAX_NETWORK_PARAMETERS = 6, 8, 1000
MAX_STEPS = 1_000_000
MAX_RUNS = 8
# Over all of a scene's runs.
MAX_TOTAL_STEPS = 2_000_000
# Rows × parameters: the design matrix is held in memory.
MAX_CELLS = 100_000_000
# Numbers that one trace keeps: parameters, proposals and batch rows, over all its steps.
MAX_RECORDED = 25_000_000
# Models × rows in one step of a search, which cannot be interrupted.
MAX_STEP_ROWS = 100_000_000
# One level more would pass the limit on parameters; with more cuts, the best tree takes seconds to find.
MAX_TREE_DEPTH = 6
MAX_TREE_CUTS = 32
MAX_CLASSES = 10
MAX_FOLDS = 1000
# Folds × rows.
MAX_FOLD_ROWS = 50_000_000
MAX_VARIANTS = 4
MAX_FORMULA_LENGTH = 500
MAX_IMAGE_SIDE = 8192
MIN_IMAGE_SIDE = 100
MAX_SURFACE_SIDE = 4096
# Rows × columns of a path that is brought in.
MAX_PATH_NUMBERS = 300_000
MAX_PAGE_BYTES = 20_000_000
