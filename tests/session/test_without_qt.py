import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import linviz


def test_a_session_opens_drags_edits_undoes_and_plays_with_qt_blocked():
    done = subprocess.run([sys.executable, Path(__file__).with_name("without_qt.py")], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("done\n", "")


def test_a_flat_picture_does_not_load_pyqtgraph(tmp_path):
    script = "import sys, linviz; linviz.export('iris', 'a.png'); print('pyqtgraph' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "False\n"


def test_no_modules_import_each_other_in_a_circle():
    """Imports for annotations alone do not count; those inside functions do."""
    root = Path(linviz.__file__).parent
    imports = {}
    for path in root.rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        running = [node for node in tree.body if "TYPE_CHECKING" not in ast.unparse(getattr(node, "test", ast.Pass()))]
        found = [node for top in running for node in ast.walk(top) if isinstance(node, ast.ImportFrom)]
        name = ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__")
        imports[name] = {node.module for node in found} | {f"{n.module}.{a.name}" for n in found for a in n.names}
        imports[name] -= {name}
    # A package is not needed for itself where only one of its modules is taken from it.
    for path in root.rglob("__init__.py"):
        package = ".".join(path.parent.relative_to(root.parent).parts)
        for name, needed in imports.items():
            if any(each.rpartition(".")[0] == package and each in imports for each in needed) and name != package:
                taken = [each for each in needed if each.rpartition(".")[0] == package]
                imports[name] = needed - {package} if all(each in imports for each in taken) else needed
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) > len(imports)
