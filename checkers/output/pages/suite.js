// The report of a suite.

const names = data.summary.configurations.map(each => each.name);
const tasks = data.tasks.map(([name, expected]) => ({name, expected, runs: []}));
const runs = data.runs.map(([task, configuration, outcome, verdict, cpu, wall, memory, limit, detail, link, excerpt, isBest,
                             ...statistics]) => {
  const run = {outcome, verdict, cpu, wall, memory, limit, detail, link, excerpt, statistics};
  if (isBest) tasks[task].best = run;
  tasks[task].runs[configuration] = run;
  return run;
});

function summaryView({id, caption, headings, rows}) {
  const style = (text, i) => {
    if (i === 0 || headings.length === 0) return "";
    return id === "outcomes" ? `number ${text === "0" ? "zero" : headings[i]}` : "number";
  };
  return [element("h2", {}, caption),
          table(id, headings.map((text, i) => element("th", {class: i > 0 ? "number" : ""}, text)),
                rows.map(row => row.map((text, i) => element("td", {class: style(text, i)}, text))))];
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
  element("h1", {}, `${runs.length} runs on ${tasks.length} tasks`), alarmsView(), data.tables.flatMap(summaryView),
  element("div", {class: "columns"}, element("section", {}, element("h2", {}, "Cactus plot"), cactusPlot(tasks, runs, names)),
          scatterView(allRuns.focusOn)),
  element("h2", {}, "Runs"), allRuns.nodes]);
