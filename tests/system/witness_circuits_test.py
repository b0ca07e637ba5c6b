"""Holds witness circuits to the conditions that Certifaiger's manual states, with Z3 as the judge."""

import random
import subprocess

from support import InScratch


class Circuit:
    """An AIGER file in ASCII."""

    def __init__(self, text):
        lines = iter(text.splitlines())
        _, inputs, latches, outputs, gates, bads, constraints, justice, fairness, *_ = (
            *map(int, next(lines).split()[1:]), 0, 0, 0, 0)

        def rows(count):
            return [[int(word) for word in next(lines).split()] for _ in range(count)]

        def literals(count):
            return [row[0] for row in rows(count)]

        self.inputs = literals(inputs)
        self.latches = [(*row, 0)[:3] for row in rows(latches)]
        literals(outputs)
        self.bads = literals(bads)
        self.constraints = literals(constraints)
        self.justice = [literals(size) for size in literals(justice)]
        self.fairness = literals(fairness)
        self.gates = rows(gates)
        self.interventions = [tuple(map(int, line.split())) for line in list(lines)[2:]]
        self.leaves = self.inputs + [latch[0] for latch in self.latches]


def every(formulas):
    return f"(and true {' '.join(formulas)})"


class State:
    """A copy of a circuit's gates. The leaves that are not given are free."""

    def __init__(self, script, circuit, given=None):
        self.circuit = circuit
        self.names = {0: "false", **(given or {})}
        for leaf in circuit.leaves:
            if leaf not in self.names:
                self.names[leaf] = f"n{len(script)}"
                script.append(f"(declare-const {self.names[leaf]} Bool)")
        for gate, left, right in circuit.gates:
            self.names[gate] = f"n{len(script)}"
            script.append(f"(define-const {self.names[gate]} Bool (and {self[left]} {self[right]}))")
        self.is_allowed = every(self[each] for each in circuit.constraints)
        self.is_good = every(self[each ^ 1] for each in circuit.bads)

    def __getitem__(self, literal):
        return f"(not {self.names[literal - 1]})" if literal % 2 else self.names[literal]

    def is_reset(self, latches=None):
        return every(f"(= {self[own]} {self[reset]})" for own, _, reset in self.circuit.latches[:latches])

    def leads_to(self, other, latches=None):
        return every(f"(= {other[own]} {self[value]})" for own, value, _ in self.circuit.latches[:latches])

    def unmet(self):
        """For each justice property, its conditions and the fairness constraints, negated."""
        return [[self[each ^ 1] for each in self.circuit.fairness + own] for own in self.circuit.justice]


def broken_conditions(model, witness):
    script = []
    shared = len(model.latches)
    s, t, u = (State(script, witness) for _ in range(3))
    pairs = [*zip(model.inputs, witness.inputs),
             *((m[0], w[0]) for m, w in zip(model.latches, witness.latches))]
    ms, mt = (State(script, model, {own: state[other] for own, other in pairs}) for state in (s, t))

    def compare(first, second):
        leaves = {leaf: first[leaf] for leaf in witness.leaves}
        return State(script, witness, leaves | {to: second[latch] for latch, to in witness.interventions})

    def no_higher(pair):
        return every(f"(or false {' '.join(unmet)})" for unmet in pair.unmet())

    def carry_over(first, second):
        return every(f"(=> {a} {b})" for one, other in zip(first.unmet(), second.unmet())
                     for a, b in zip(one, other))

    st, ts, su, tu = compare(s, t), compare(t, s), compare(s, u), compare(t, u)
    step = [s.is_allowed, s.is_good, t.is_allowed, t.is_good, s.leads_to(t)]
    third = [*step, u.is_allowed, u.is_good]
    conditions = {
        "reset": ([ms.is_reset(), ms.is_allowed], every([s.is_reset(shared), s.is_allowed])),
        "transition": ([ms.leads_to(mt), ms.is_allowed, mt.is_allowed, s.is_allowed],
                       every([s.leads_to(t, shared), t.is_allowed])),
        "safety": ([ms.is_allowed, s.is_allowed, s.is_good], ms.is_good),
        "liveness": ([*step, ms.is_allowed, mt.is_allowed], carry_over(st, ms)),
        "base": ([s.is_reset(), s.is_allowed], s.is_good),
        "inductive": ([s.is_allowed, s.is_good, t.is_allowed, s.leads_to(t)], t.is_good),
        "decrease": (step, no_higher(ts)),
        "closure": ([*third, no_higher(su)], no_higher(tu)),
        "consistent": ([*third, t.leads_to(u), no_higher(st), no_higher(tu)], carry_over(st, tu)),
    }
    for premises, conclusion in conditions.values():
        script.append(f"(push) (assert {every(premises)}) (assert (not {conclusion})) (check-sat) (pop)")
    answers = subprocess.check_output(["z3", "-in"], input="\n".join(script), text=True).split()
    return [name for name, answer in zip(conditions, answers, strict=True) if answer != "unsat"]


def random_circuit(chance):
    inputs, latches, gates = chance.randint(0, 2), chance.randint(1, 4), chance.randint(1, 8)
    largest = inputs + latches + gates

    def literal(below=largest + 1):
        return chance.randrange(2 * below)

    def rare(count):
        return [2 * chance.randint(inputs + latches + 1, largest) for _ in range(count)]

    justice = [rare(chance.randint(0, 3)) for _ in range(chance.randint(0, 2))]
    bads, fairness = rare(chance.randint(0 if justice else 1, 1)), rare(chance.randint(0, 2))
    constraints = [literal() for _ in range(chance.randint(0, 1))]
    counts = (largest, inputs, latches, 0, gates, len(bads), len(constraints), len(justice), len(fairness))
    lines = ["aag " + " ".join(map(str, counts)), *range(2, 2 * inputs + 1, 2)]
    for own in range(inputs + 1, inputs + latches + 1):
        lines.append(f"{2 * own} {literal()} {chance.choice([0, 1, 2 * own, literal(own)])}")
    lines += [*bads, *constraints, *map(len, justice), *sum(justice, []), *fairness]
    lines += [f"{2 * own} {literal(own)} {literal(own)}" for own in range(largest - gates + 1, largest + 1)]
    return "".join(f"{line}\n" for line in lines)


# The second latch is the reset of the first, and both keep their values.
RESET_FUNCTION = "aag 3 0 2 0 1 1\n2 2 4\n4 4 4\n6\n6 2 5\n"
# The latch is low only at the start. A bad signal stands beside the justice property.
JUSTICE = "aag 1 0 1 0 0 1 0 1\n2 1\n0\n1\n3\n"
# A zero moves along three latches, so the last one is low by induction over three steps.
PIPELINE = "aag 3 0 3 0 0 1\n2 0\n4 2 2\n6 4 4\n6\n"


class WitnessCircuits(InScratch):
    def check(self, text, *options, name="m.aag"):
        self.write(name, text)
        (self.folder / "w.aag").unlink(missing_ok=True)
        return self.hone("check", name, "--witness", "w.aag", "--jobs", "1", *options)

    def expect_sound_witness(self, text):
        model, witness = Circuit(text), Circuit((self.folder / "w.aag").read_text())
        self.assertEqual((len(witness.justice), len(witness.fairness)),
                         (len(model.justice), len(model.fairness)))
        self.assertEqual(broken_conditions(model, witness), [], text)

    def test_resets_justice_and_deep_induction(self):
        for text, *options in [(RESET_FUNCTION,), (JUSTICE,), (PIPELINE, "--engine", "bit-kind"),
                               ("aag 2 0 2 0 0 1 1\n2 1\n4 2\n4\n5\n", "--engine", "bmc")]:
            self.assertEqual(self.check(text, *options).returncode, 0)
            self.expect_sound_witness(text)

    def test_justice_over_words(self):
        climbs = ("1 sort bitvec 1\n2 sort bitvec 2\n3 zero 2\n4 state 2\n5 init 2 4 3\n6 redand 1 4\n"
                  "7 state 1\n8 and 1 7 -6\n9 inc 2 4\n10 ite 2 8 9 4\n11 next 2 4 10\n12 justice 1 -6\n")
        self.assertEqual(self.check(climbs, name="m.btor2").returncode, 1)
        self.assertEqual(self.check(climbs + "13 fair 7\n", name="m.btor2").returncode, 0)
        self.expect_sound_witness(self.hone("export", "m.btor2", "--to", "aiger").stdout)

    def test_a_model_is_no_witness_of_itself(self):
        self.assertEqual(broken_conditions(Circuit(PIPELINE), Circuit(PIPELINE)), ["inductive"])
        toggling = Circuit(JUSTICE.replace("2 1\n", "2 3\n"))
        self.assertIn("decrease", broken_conditions(toggling, toggling))

    def test_random_circuits(self):
        chance = random.Random(1)
        judged = 0
        for _ in range(100):
            text = random_circuit(chance)
            engine = chance.choice(["pdr", "bit-ic3", "bit-kind"])
            if self.check(text, "--engine", engine, "--max-depth", "8", "--timeout", "20").returncode == 0:
                self.expect_sound_witness(text)
                judged += 1
        self.assertGreater(judged, 20)

    def test_a_proof_without_a_witness_circuit_is_still_safe(self):
        large = ("1 sort bitvec 1\n2 sort bitvec 21\n3 sort array 2 1\n4 zero 1\n5 state 3\n6 init 3 5 4\n"
                 "7 next 3 5 5\n8 input 2\n9 read 1 5 8\n10 bad 9\n")
        for name, text, reason in [("m.btor2", large, "array"),
                                   ("m.aag", "aag 3 0 2 0 1 1\n2 2 4\n4 4 2\n6\n6 2 5\n", "resets")]:
            done = self.check(text, name=name)
            self.assertEqual(done.returncode, 0)
            self.assertRegex(done.stderr, f"w.aag is not written .*{reason}")
            self.assertFalse((self.folder / "w.aag").exists())
