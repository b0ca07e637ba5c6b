// The report of a suite.

const names = data.summary.configurations.map(each => each.name);
const tasks = data.tasks.map(([name, expected]) => ({name, expected, runs: []}));
const runs = data.runs.map(([task, configuration, outcome, verdict, cpu, wall, memory, limit, detail, link, excerpt]) => {
  tasks[task].runs[configuration] = {outcome, verdict, cpu, wall, memory, limit, detail, link, excerpt};
  return tasks[task].runs[configuration];
});

function summaryView() {
  const number = (value, style = "") => element("td", {class: `number ${style}`}, value);
  const headings = [...data.outcomes, "CPU s, solved", "PAR-2", "SV-COMP score"];
  return table("summary", [element("th", {}, "Configuration"), ...headings.map(text => element("th", {class: "number"}, text))],
               data.summary.configurations.map(each => [
                 element("td", {}, each.name),
                 ...data.outcomes.map(outcome => number(each[outcome], each[outcome] > 0 ? outcome : "zero")),
                 number(each.cpu.toFixed(1)), number(each.par2.toFixed(1)), number(each.score)]));
}

function alarmsView() {
  const mostShown = 100;
  const alarms = data.summary.alarms;
  const texts = alarms.length > mostShown ? [...alarms.slice(0, mostShown), `and ${alarms.length - mostShown} more`] : alarms;
  return texts.length === 0 ? [] : element("ul", {class: "alarms", role: "alert"}, texts.map(text => element("li", {}, text)));
}

function scatterView(onpick) {
  if (names.length < 2) return [];
  const plot = element("div");
  const draw = () => plot.replaceChildren(scatterPlot(tasks, runs, names, across.selectedIndex, up.selectedIndex, onpick));
  const across = chooser("across", "Horizontal axis", names, draw);
  const up = chooser("up", "Vertical axis", names, draw);
  up.selectedIndex = 1;
  draw();
  return element("section", {}, element("h2", {}, "Scatter plot"), element("div", {class: "controls"}, up, "against", across), plot);
}

const allRuns = runsTable(tasks, names);
document.title = "hone suite";
fill(document.body, {}, [
  element("h1", {}, `${runs.length} runs on ${tasks.length} tasks`), alarmsView(), summaryView(),
  element("div", {class: "columns"}, element("section", {}, element("h2", {}, "Cactus plot"), cactusPlot(tasks, runs, names)),
          scatterView(allRuns.focusOn)),
  element("h2", {}, "Runs"), allRuns.nodes]);
