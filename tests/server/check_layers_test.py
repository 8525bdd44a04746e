"""Runs scripts/check_layers.py on small made-up projects."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_layers.py"
LAYERS = {
    "engine": "add_layer(base)\nadd_layer(notations ON base)\nadd_layer(edit ON notations NAMESPACE editing)",
    "protocol": "add_layer(protocol FOLDER . ON base NAMESPACE lsp)",
    "server": "add_layer(native ON edit protocol)",
}


def faults(path, namespace, include="<string>"):
    with tempfile.TemporaryDirectory() as root:
        files = {f"{part}/CMakeLists.txt": calls for part, calls in LAYERS.items()}
        files[path] = f"#include {include}\nnamespace {namespace} {{\n}}\n"
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        run = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1 if run.stdout else 0, "")
    return run.stdout


class Layers(unittest.TestCase):
    def test_an_include_goes_down_however_far(self):
        self.assertEqual(faults("server/native/a.h", "earley::inline native", '"engine/base/b.h"'), "")
        self.assertIn("a.h:1: engine/edit/b.h", faults("engine/base/a.h", "earley::inline base", '"engine/edit/b.h"'))
        self.assertIn("does not stand on", faults("protocol/a.h", "earley::lsp", "<engine/edit/b.h>"))
        self.assertIn("not the path", faults("engine/base/a.h", "earley::inline base", '"../edit/b.h"'))

    def test_a_file_has_its_layers_namespace(self):
        self.assertEqual(faults("engine/edit/more/a.cpp", "earley::editing"), "")
        self.assertIn("a.h:2: the namespace", faults("engine/edit/a.h", "earley"))
        self.assertIn("earley::lark", faults("engine/notations/lark/a.h", "earley::inline notations"))
        self.assertIn("does not open", faults("engine/base/a.h", "other"))
        self.assertIn("in no layer", faults("engine/a.h", "earley"))

    def test_a_notation_is_private(self):
        reader = '"engine/notations/lark/reader.h"'
        self.assertEqual(faults("engine/notations/registry.cpp", "earley::inline notations", reader), "")
        self.assertEqual(faults("engine/notations/lark/lexer/a.h", "earley::lark", reader), "")
        self.assertIn("private", faults("engine/notations/bnf/a.h", "earley::bnf", reader))
        self.assertIn("private", faults("engine/edit/a.h", "earley::editing", reader))

    def test_a_dialect_may_use_its_base(self):
        yacc, jison = '"engine/notations/yacc/source.h"', '"engine/notations/jison/source.h"'
        self.assertEqual(faults("engine/notations/jison/a.h", "earley::jison", yacc), "")
        self.assertIn("private", faults("engine/notations/yacc/a.h", "earley::yacc", jison))

    def test_only_the_native_layer_has_the_system(self):
        self.assertEqual(faults("server/native/a.h", "earley::inline native", "<thread>"), "")
        self.assertIn("operating system", faults("engine/edit/a.h", "earley::editing", "<thread>"))


if __name__ == "__main__":
    unittest.main()
