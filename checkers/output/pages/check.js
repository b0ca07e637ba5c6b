// The page of one check: the source, with the trace stepped through it or the invariants within it.

/** One file at a time. A proof's remarks stand under their lines. */
function sourceView(answer) {
  const name = element("div", {class: "controls"});
  const body = element("div", {class: "source", id: "source"});
  let shown = null;
  let lines = [];
  function open(index) {
    if (shown === index || !data.files[index]) return;
    shown = index;
    const file = data.files[index];
    name.textContent = file.name;
    lines = (file.text ?? "").replace(/\n$/, "").split("\n").map((text, i) => element("div", {"data-line": i + 1}, text));
    replaceAll(body, file.text === null ? ["This file is binary, or too large to show."] : lines);
    for (const remark of answer.remarks.filter(each => each.file === index).reverse()) {
      for (const line of remark.lines.map(number => lines[number - 1]).filter(Boolean)) {
        line.classList.add("visited");
        if (answer.verdict === "safe") line.after(element("div", {class: "claim"}, remark.text));
      }
    }
  }
  function mark(remark) {
    if (remark.lines.some(Boolean)) open(remark.file);
    for (const line of body.querySelectorAll(".current")) line.classList.remove("current");
    const marked = remark.lines.map(number => lines[number - 1]).filter(Boolean);
    for (const line of marked) line.classList.add("current");
    if (marked.length > 0) reveal(body, marked[0]);
  }
  open(0);
  return {node: element("section", {}, element("h2", {}, "Source"), name, body), mark};
}

/** Scrolls the box, and not the page. */
function reveal(box, line) {
  const top = line.offsetTop - box.scrollTop;
  if (top < 0 || top + line.offsetHeight > box.clientHeight) box.scrollTop = line.offsetTop - box.clientHeight / 3;
}

function remarksView(answer, source) {
  let current = 0;
  const items = answer.remarks.map((remark, i) => element("li", {onclick: () => go(i)}, remark.text));
  const list = element("ol", {class: "remarks", id: "remarks"}, items);
  const place = element("span", {id: "place"});
  function go(index) {
    if (!items[index]) return;
    items[current].classList.remove("current");
    current = index;
    items[index].classList.add("current");
    place.textContent = `${index + 1} of ${items.length}`;
    reveal(list, items[index]);
    source.mark(answer.remarks[index]);
  }
  const moves = {First: () => 0, Previous: () => current - 1, Next: () => current + 1, Last: () => items.length - 1};
  const buttons = Object.entries(moves).map(
      ([name, target]) => element("button", {id: name.toLowerCase(), onclick: () => go(target())}, name));
  document.onkeydown = event => {
    const move = {ArrowLeft: moves.Previous, ArrowRight: moves.Next}[event.key];
    if (move && !event.altKey && event.target.tagName !== "SELECT") go(move());
  };
  go(0);
  return element("section", {}, element("h2", {}, answer.verdict === "safe" ? "Proof" : "Trace"),
                 element("div", {class: "controls"}, buttons, place), list);
}

/** A line for each process, on which time runs down. An arrow leads from a sender to each receiver. */
function chartView(chart) {
  if (!chart) return [];
  const [laneWidth, rowHeight, margin] = [150, 46, 90];
  const x = lane => margin + laneWidth * (lane + 0.5);
  const y = row => rowHeight * (row + 1);
  const [width, height] = [margin + laneWidth * chart.lanes.length, y(chart.steps.length + 1)];
  const text = (left, top, words, kind) => shape("text", {x: left, y: top, class: kind}, words);
  const location = (lane, row, name) => [
    shape("circle", {cx: x(lane), cy: y(row), r: 4}), text(x(lane) + 8, y(row) + 14, name, "location")];
  const arrow = (from, to, row) => {
    const side = Math.sign(to - from);
    return shape("path", {class: "message", d: `M${x(from)} ${y(row)}H${x(to) - 4 * side}m${-8 * side} -4l${8 * side} 4l${-8 * side} 4`});
  };
  const lanes = chart.lanes.flatMap((lane, i) => [
    shape("line", {class: "grid", x1: x(i), x2: x(i), y1: y(0), y2: height}), text(x(i), 20, lane.name, "lane"),
    ...location(i, 0, lane.start)]);
  const steps = chart.steps.flatMap(({time, moves}, i) => [
    text(0, y(i + 1) + 4, `${i + 1}: at ${time}`, "time"), text(x(moves[0].lane) + 8, y(i + 1) - 5, moves[0].label, "label"),
    ...moves.slice(1).map(move => arrow(moves[0].lane, move.lane, i + 1)),
    ...moves.flatMap(move => location(move.lane, i + 1, move.target))]);
  const more = chart.length - chart.steps.length;
  return [element("h2", {}, "Sequence chart"), element("div", {class: "chart"}, shape("svg", {id: "chart", width, height}, lanes, steps)),
          element("p", {}, more > 0 ? `${more} more steps are left out.` : "")];
}

function historyView(history) {
  if (!history) return [element("p", {}, "There was no refinement by CEGAR.")];
  const headings = ["Refinement", "Seconds", "Search", "Spurious path", "Learnt, by state of the path"];
  const rows = history.kept.map((each, i) => [
    element("td", {class: "number"}, i + 1), element("td", {class: "number"}, each.seconds.toFixed(3)),
    element("td", {}, each.state), element("td", {}, `${each.steps} steps, first wrong at ${each.first_wrong}`),
    element("td", {}, each.lessons.map(lesson => element("div", {}, element("code", {}, lesson))))]);
  const more = history.count - history.kept.length;
  return [table("history", headings.map(text => element("th", {}, text)), rows),
          element("p", {}, more > 0 ? `${more} more refinements are left out.` : "")];
}

function answerView(answer) {
  const checker = answer.certified_by ? `checked by ${answer.certified_by}` : "not checked";
  const basis = answer.verdict === "unknown" ? answer.reason : `found by ${answer.engine}, ${checker}`;
  const source = sourceView(answer);
  return [
    element("p", {}, element("strong", {id: "verdict", class: answer.verdict === "unknown" ? "unknown" : answer.holds ? "safe" : "unsafe"}, answer.word), `: ${basis} `,
            element("code", {}, answer.configuration)),
    ...answer.notes.map(note => element("p", {}, `Note: ${note}`)),
    element("div", {class: "columns"}, data.files.length > 0 ? source.node : [],
            answer.remarks.length > 0 ? remarksView(answer, source) : []),
    ...chartView(answer.chart),
    element("h2", {}, "Refinement history"), ...historyView(answer.history)];
}

function statisticsView() {
  const row = unit => ([name, value]) => [element("td", {}, name), element("td", {class: "number"}, value + unit)];
  const rows = [...Object.entries(data.stats.counts).map(row("")), ...Object.entries(data.stats.seconds).map(row(" s"))];
  return element("details", {}, element("summary", {}, "Statistics"), table("statistics", [], rows));
}

const main = element("main");
const queries = chooser("query", "Query", data.answers.map(answer => `${answer.word}: ${answer.query}`),
                        () => replaceAll(main, answerView(data.answers[queries.selectedIndex])));
queries.hidden = data.answers.length === 1;
document.title = `hone: ${data.model}`;
document.body.append(element("h1", {}, data.model), queries, main, statisticsView());
queries.onchange();
