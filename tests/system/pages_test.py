"""Opens the HTML pages in headless Chromium."""

import json
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support import MODELS, SCRIPT, InScratch

MARKUP = "</script><img src=x onerror=document.title='hacked'><!--"


class Pages(InScratch):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in ["headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "no-first-run",
                     "disable-background-networking", "disable-component-update", "window-size=1400,1000",
                     "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]:
            options.add_argument("--" + flag)
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        errors = [entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]
        self.assertEqual(errors, [])

    def open(self, *words):
        self.hone(*words, "--html", "page.html")
        self.browser.get((self.folder / "page.html").as_uri())

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.browser.execute_script(script, selector)

    def open_small_suite(self):
        self.write("a #1.sh", f'echo "{MARKUP}"; echo yes')
        self.write("<b>.sh", "echo no")
        self.write("c.sh", "echo perhaps")
        self.write("t.csv", "task,expected\na #1.sh,safe\n<b>.sh,safe\nc.sh,safe")
        self.open("suite", "t.csv", *SCRIPT, "--tool", "sure=echo yes {task}", "--safe", "sure=yes")

    def test_a_report_has_a_summary_and_plots(self):
        self.open_small_suite()
        self.assertEqual(self.texts("#outcomes tbody tr:first-child td")[:5], ["script", "1", "1", "0", "1"])
        self.assertIn("<b>.sh", self.one(".alarms").text)
        self.assertEqual(len(self.texts("#cactus .curve")), 3)
        self.assertGreaterEqual(len(self.texts("#scatter circle")), 2)
        Select(self.one("#up")).select_by_visible_text("script")
        self.assertEqual(self.texts("#scatter text").count("script, CPU seconds"), 2)

    def test_the_page_has_the_tables_of_the_text(self):
        self.open("suite", MODELS / "counter.cfa", MODELS / "overflow.cfa", "--column", "cegar.iterations",
                  "--config", "</script>=--engine cegar", "--config", "bmc=--engine bmc --max-depth 1")
        text = self.hone("suite", "--report", "hone-results.jsonl", "--column", "cegar.iterations").stdout
        cells = self.texts(":is(#setup, #outcomes, #solved) :is(th, td)")
        self.assertCountEqual(" ".join(cells).split(), text.split())
        Select(self.one("#outcome")).select_by_visible_text("solved by only one")
        self.assertEqual(self.texts("#runs td:first-child"), [str(MODELS / "counter.cfa")])
        self.assertEqual(self.texts("#runs th")[5], "cegar.iterations")
        self.assertRegex(self.texts("#runs td")[5], r"^\d+$")

    def test_the_plots_open_by_themselves(self):
        self.write("<b>.sh", "echo yes")
        self.hone("suite", "<b>.sh", *SCRIPT, "--tool", "<i>&=echo yes {task}", "--safe", "<i>&=yes",
                  "--cactus", "cactus.svg", "--scatter", "scatter.svg")
        for name, label in [("cactus.svg", "<i>& (1)"), ("scatter.svg", "<i>&, CPU seconds")]:
            self.browser.get((self.folder / name).as_uri())
            self.assertEqual(self.texts("parsererror"), [])
            self.assertIn(label, self.texts("text"))

    def test_the_table_sorts_and_filters(self):
        self.open_small_suite()
        outcomes = "#runs td:nth-child(3)"
        self.one("#runs th:nth-child(3) button").click()
        self.assertEqual(self.texts(outcomes), ["correct (safe)", "unknown", "wrong (unsafe)"])
        self.one("#runs th:nth-child(3) button").click()
        self.assertEqual(self.texts(outcomes)[0], "wrong (unsafe)")
        Select(self.one("#outcome")).select_by_visible_text("outcomes differ")
        self.assertEqual(self.texts(outcomes), ["wrong (unsafe)", "unknown"])
        self.one("#search").send_keys("C.SH")
        self.assertEqual(self.texts(outcomes), ["unknown"])

    def test_each_run_links_its_output_as_text(self):
        self.open_small_suite()
        self.one("#runs a").click()
        self.assertIn(MARKUP, self.one("dialog pre").text)
        self.assertEqual(self.texts("img, b"), [])
        self.one("dialog a").click()
        self.assertIn(MARKUP, self.one("body").text)

    def test_a_large_report_shows_one_page_of_rows(self):
        lines = (json.dumps({"version": 1, "key": str(i), "configuration": "ab"[i % 2], "task": f"t{i // 2}",
                             "outcome": "correct", "cpu": i % 997 / 100, "cpu_limit": 10, "output": "none"})
                 for i in range(100_000))
        self.write("large.jsonl", "\n".join(lines))
        self.open("suite", "--report", "large.jsonl")
        self.one("#next").click()
        self.assertEqual(self.one("#count").text, "201 to 400 of 50000 tasks")
        self.assertLess(len(self.texts("td, circle")), 20_000)
        self.one("#search").send_keys("t49999")
        self.assertEqual(self.texts("#runs td:first-child"), ["t49999"])

    def test_a_trace_steps_through_the_source(self):
        self.write("p.c", f"#include <assert.h>\nint main(void) {{ // {MARKUP}\n  int x = 1;\n  x += 2;\n"
                          "  assert(x != 3);\n}\n")
        self.open("check", "p.c")
        self.assertEqual(self.one("#verdict").text, "unsafe")
        self.assertIn(MARKUP, self.one("#source").text)
        self.one("#next").click()
        self.assertEqual(self.texts("#source .current"), ["  int x = 1;"])
        self.one("body").send_keys(Keys.ARROW_RIGHT)
        self.assertEqual(self.texts("#source .current"), ["  x += 2;"])
        self.assertIn("x = 3", self.one("#remarks .current").text)
        self.one("#last").click()
        self.assertEqual(self.texts("#source .current"), ["  assert(x != 3);"])

    def test_a_proof_stands_beside_the_source_with_its_history(self):
        for portfolio in ["engine=cegar", "engine=cegar; engine=bmc max-depth=1"]:
            self.open("check", MODELS / "counter.cfa", "--portfolio", portfolio)
            self.assertIn("loop", self.one("#source .visited").text)
            self.assertIn("invariant at loop", self.one("#source .visited + .claim").text)
            self.assertIn("x", self.one("#history code").text)

    def test_each_query_has_its_answer(self):
        self.open("check", MODELS / "gate.xta", "--property", MODELS / "gate.q")
        queries = Select(self.one("#query"))
        self.assertGreater(len(queries.options), 1)
        for index, option in enumerate(queries.options):
            queries.select_by_index(index)
            self.assertTrue(option.text.startswith(self.one("#verdict").text + ":"))

    def test_a_timed_trace_is_also_a_sequence_chart(self):
        self.write("m.xta", "chan go; clock x; "
                   "process S() { state a, sent; init a; trans a -> sent { guard x >= 2; sync go!; }; } "
                   "process R() { state a, got; init a; trans a -> got { sync go?; }; } system S, R;")
        self.open("check", "m.xta", "--property", "E<> R.got")
        for words in ("1: at 2", "go!", "sent", "got"):
            self.assertIn(words, self.one("#chart").text)
        self.assertGreater(self.one("#chart .message").size["width"], 100)

    def test_an_unknown_answer_has_a_page_too(self):
        self.write("p.c", "int main(void) { return 0; }")
        self.open("check", "p.c", "--property", "CHECK( init(main()), LTL(G def-behavior) )")
        self.assertIn("unknown: unsupported", self.one("main p").text)
