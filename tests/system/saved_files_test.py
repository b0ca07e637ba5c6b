"""Each reader, on files as people save them and on files that are no models."""

import gzip
import json
import random
import re

from support import MODELS, ROOT, InScratch

SEEDS = ROOT / "tests/fuzz/inputs"
# The file, a comment in its format, and the rest of the command.
SAMPLES = [
    (MODELS / "counter.cfa", "// {}", ["check"]),
    (MODELS / "mutex.system", "// {}", ["check"]),
    (MODELS / "crossing.xsts", "// {}", ["check"]),
    (MODELS / "sum.smt2", "; {}", ["check"]),
    (MODELS / "lamp.tck", "# {}", ["check", "--property", "bright"]),
    (MODELS / "gate.xta", "// {}", ["check", "--property", "E<> Boat(2).inside"]),
    (MODELS / "mutex.pnml", "<!-- {} -->", ["check"]),
    (MODELS / "tickets.btor2", "; {}", ["check"]),
    (MODELS / "hoist.sysml", "// {}", ["verify", "--scope", "Site::Kit"]),
    (SEEDS / "uppaal-xml/seed.xml", "<!-- {} -->", ["check", "--query", "1"]),
    (SEEDS / "aiger/seed.aag", "{}", ["check", "--property", "b0"]),
    (ROOT / "examples/c/discount.c", "// {}", ["check"]),
]


def ways_to_save(name, text, comment):
    accented = text + comment.format("Größe 大小 😀") + "\n"
    yield "CRLF", name, text.replace("\n", "\r\n").encode()
    yield "a byte-order mark", name, text.encode("utf-8-sig")
    yield "UTF-16", name, accented.replace("\n", "\r\n").encode("utf-16")
    yield "UTF-16, big-endian", name, ("\ufeff" + accented).encode("utf-16-be")
    yield "Latin-1", name, (text + comment.format("Größe") + "\n").encode("latin-1")
    yield "tabs", name, re.sub(r"(?m)^ +", "\t", text).encode()
    yield "no last newline", name, text.rstrip().encode()
    yield "capitals, accents and spaces in the name", "Größe 大小 " + name.upper(), accented.encode()
    yield "gzip", name + ".gz", gzip.compress(text.encode())


class SavedFiles(InScratch):
    def answer(self, words, name, content):
        (self.folder / name).write_bytes(content)
        return self.hone(words[0], name, *words[1:], "--json", "--timeout", "100")

    def verdict(self, words, name, content):
        done = self.answer(words, name, content)
        self.assertIn(done.returncode, (0, 1), done.stdout + done.stderr)
        report = json.loads(done.stdout)
        return done.returncode, report.get("verdict"), report.get("violations")

    def test_each_way_to_save_gives_the_same_verdict(self):
        for path, comment, words in SAMPLES:
            clean = self.verdict(words, path.name, path.read_bytes())
            for way, name, content in ways_to_save(path.name, path.read_text(), comment):
                with self.subTest(file=path.name, way=way):
                    self.assertEqual(self.verdict(words, name, content), clean)

    def test_names_may_have_any_letters(self):
        for path, _, words in SAMPLES:
            for name in ("overshot", "critical", "gate", "loop", "presses", "length", "lock", "ticket",
                         "total"):
                if not re.search(rf"\b{name}\b", path.read_text()):
                    continue
                renamed = re.sub(rf"\b{name}\b", "größe", path.read_text()).encode()
                with self.subTest(file=path.name, name=name):
                    self.assertEqual(self.verdict(words, path.name, renamed),
                                     self.verdict(words, path.name, path.read_bytes()))

    def expect_refusal(self, done, cause):
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertRegex(done.stderr, cause)

    def test_what_is_no_model_is_refused_with_the_cause(self):
        noise = random.Random(1).randbytes(4000)
        for path, _, words in SAMPLES:
            text = path.read_bytes()
            for content, cause in ((b"", "empty"), (b" \r\n", "empty"), (noise, "binary"),
                                   (gzip.compress(text)[:40], "cut short"), (b"%PDF-1.7\n\0\1", "binary")):
                with self.subTest(file=path.name, cause=cause):
                    self.expect_refusal(self.answer(words, path.name, content), cause)

    def test_a_file_that_is_cut_short_is_refused_with_the_place(self):
        for path, _, words in SAMPLES:
            text = path.read_bytes()
            # Within a line, since a format of lines cannot tell that whole ones are missing.
            cut = {".tck": b"{provided: lit <", ".btor2": b"ite 2 3", ".aag": b"8 6", ".smt2": b"(+ i"}
            last = cut.get(path.suffix)
            end = text.index(last) + len(last) if last else len(text) * 3 // 4
            with self.subTest(file=path.name):
                self.expect_refusal(self.answer(words, path.name, text[:end]), r":\d+:\d+: error: ")

    def test_a_file_of_another_format_is_named_as_such(self):
        for path, _, words in SAMPLES:
            other = MODELS / ("counter.cfa" if path.suffix == ".smt2" else "sum.smt2")
            format_name = "cfa" if path.suffix == ".smt2" else "horn"
            with self.subTest(file=path.name):
                self.expect_refusal(self.answer(words, path.name, other.read_bytes()),
                                    f"looks like the format {format_name}")

    def test_a_folder_is_refused(self):
        for path, _, words in SAMPLES:
            (self.folder / path.name).mkdir()
            with self.subTest(file=path.name):
                self.expect_refusal(self.hone(words[0], path.name, *words[1:]), "folder")
