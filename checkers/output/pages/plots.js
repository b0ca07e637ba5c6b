// The cactus and scatter plots of a suite. Points that share a pixel are drawn once, so that any suite is light.

const kWidth = 560;
const kHeight = 400;
const kMargin = {left: 56, right: 20, top: 14, bottom: 44};
const kShortest = 0.001;
const kColours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999", "#b8a900"];

const isSolved = run => run?.outcome === "correct" || run?.outcome === "unjudged";

/** An axis maps a value to a share of its length. With `hasInfinity`, infinity gets a line of its own. */
function timeAxis(runs, title, hasInfinity) {
  const times = runs.filter(isSolved).map(run => Math.max(run.cpu, kShortest));
  const most = runs.reduce((longest, run) => Math.max(longest, run.limit), 10 * kShortest);
  const low = Math.floor(Math.log10(times.reduce((a, b) => Math.min(a, b), most / 10)));
  const span = (Math.log10(most) - low) / (hasInfinity ? 0.88 : 1);
  const ticks = [];
  for (let power = low; 10 ** power <= most * 1.001; ++power) ticks.push([10 ** power, Number(`1e${power}`)]);
  if (hasInfinity) ticks.push([Infinity, "none"]);
  return {title, ticks, at: value => Math.min((Math.log10(Math.max(value, kShortest)) - low) / span, 1)};
}

function countAxis(most, title) {
  const power = 10 ** Math.max(Math.floor(Math.log10(most / 5)), 0);
  const step = [1, 2, 5, 10].find(factor => most / (factor * power) <= 8) * power;
  const ticks = Array.from({length: Math.floor(most / step) + 1}, (_, i) => [i * step, i * step]);
  return {title, ticks, at: value => value / most};
}

function frame(id, across, up) {
  const x = value => kMargin.left + across.at(value) * (kWidth - kMargin.left - kMargin.right);
  const y = value => kHeight - kMargin.bottom - up.at(value) * (kHeight - kMargin.top - kMargin.bottom);
  const bottom = kHeight - kMargin.bottom;
  const label = (attributes, text) => shape("text", {"text-anchor": "middle", ...attributes}, text);
  const node = shape(
      "svg", {id, viewBox: `0 0 ${kWidth} ${kHeight}`, role: "img", "aria-label": `${up.title} against ${across.title}`},
      across.ticks.flatMap(([value, text]) => [shape("path", {class: "grid", d: `M${x(value)} ${kMargin.top}V${bottom}`}),
                                               label({x: x(value), y: bottom + 16}, text)]),
      up.ticks.flatMap(([value, text]) => [
        shape("path", {class: "grid", d: `M${kMargin.left} ${y(value)}H${kWidth - kMargin.right}`}),
        label({x: kMargin.left - 6, y: y(value) + 4, "text-anchor": "end"}, text)]),
      label({x: kWidth / 2, y: kHeight - 6}, across.title),
      label({transform: `translate(12 ${bottom / 2}) rotate(-90)`}, up.title));
  return {node, pixel: (a, b) => `${Math.round(x(a))} ${Math.round(y(b))}`};
}

function cactusPlot(tasks, runs, names) {
  const {node, pixel} = frame("cactus", countAxis(Math.max(tasks.length, 1), "tasks solved"),
                              timeAxis(runs, "CPU seconds", false));
  const legend = (data.summary.virtual_best ? [...names, "virtual best"] : names).map((name, index) => {
    const isVirtual = index === names.length;
    const colour = isVirtual ? "currentColor" : kColours[index % kColours.length];
    const times = Float64Array.from(tasks.map(task => isVirtual ? task.best : task.runs[index]).filter(isSolved), run => run.cpu).sort();
    const points = [...new Set(Array.from(times, (time, i) => pixel(i + 1, time)))];
    if (points.length > 0) {
      node.append(shape("path", {class: "curve", d: `M${points.join("L")}h0`, fill: "none", stroke: colour,
                                 "stroke-width": isVirtual ? 1 : 2.5, "stroke-linecap": "round",
                                 "stroke-dasharray": index < kColours.length ? "" : "6 6"}));
    }
    return element("span", {}, element("span", {style: `color: ${colour}`}, "\u25A0 "), `${name} (${times.length})`);
  });
  return [element("div", {class: "controls"}, legend), node];
}

function scatterPlot(tasks, runs, names, first, second, onpick) {
  const {node, pixel} = frame("scatter", timeAxis(runs, `${names[first]}, CPU seconds`, true),
                              timeAxis(runs, `${names[second]}, CPU seconds`, true));
  node.append(shape("path", {class: "grid", d: `M${kMargin.left} ${kHeight - kMargin.bottom}L${pixel(Infinity, Infinity)}`}));
  const spots = new Map();
  for (const task of tasks) {
    const pair = [task.runs[first], task.runs[second]];
    if (!pair.every(Boolean)) continue;
    const [x, y] = pixel(...pair.map(run => isSolved(run) ? run.cpu : Infinity)).split(" ").map(Number);
    const key = `${x >> 2} ${y >> 2}`;
    if (!spots.has(key)) spots.set(key, {x, y, task, count: 0});
    const spot = spots.get(key);
    ++spot.count;
    if (pair.some(run => run.outcome === "wrong")) Object.assign(spot, {task, isWrong: true});
  }
  for (const {x, y, task, count, isWrong} of spots.values()) {
    node.append(shape("circle", {cx: x, cy: y, r: isWrong ? 5 : 3.5, fill: isWrong ? "var(--bad)" : kColours[0], opacity: 0.65,
                                 cursor: "pointer", onclick: () => onpick(task)},
                      shape("title", {}, count > 1 ? `${task.name}, and ${count - 1} more` : task.name)));
  }
  return node;
}
