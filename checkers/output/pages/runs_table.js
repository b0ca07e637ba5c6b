// The table of all runs, a row for each task. Only one page of rows is in the document.

const kPageSize = 200;

function showOutput(task, name, run) {
  const dialog = element(
      "dialog", {onclose: () => dialog.remove()}, element("h2", {}, `${name} on ${task.name}`),
      element("p", {}, `${run.outcome}: ${run.cpu} s of CPU, ${run.wall} s of wall time, ${run.memory} MB. ${run.detail}`),
      element("pre", {}, run.excerpt || "This page does not hold the output."),
      element("div", {class: "controls"}, element("button", {onclick: () => dialog.close()}, "Close"),
              element("a", {href: run.link}, "The whole output")));
  document.body.append(dialog);
  dialog.showModal();
}

function runCells(task, name, run) {
  if (!run) return Array.from({length: 3 + data.statistics.length}, () => element("td"));
  const onclick = event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showOutput(task, name, run);
  };
  const text = run.verdict === "unknown" ? run.outcome : `${run.outcome} (${run.verdict})`;
  return [element("td", {}, element("a", {class: run.outcome, href: run.link, title: run.detail, onclick}, text)),
          element("td", {class: "number"}, run.cpu.toFixed(2)), element("td", {class: "number"}, run.memory.toFixed(0)),
          ...run.statistics.map(value => element("td", {class: "number"}, value ?? "-"))];
}

function columnsOf(names) {
  return [{title: "Task", key: task => task.name}, {title: "Expected", key: task => task.expected},
          ...names.flatMap((name, i) => [
            {title: name, key: task => task.runs[i]?.outcome ?? ""},
            {title: "CPU s", key: task => task.runs[i]?.cpu ?? Infinity, isNumber: true},
            {title: "MB", key: task => task.runs[i]?.memory ?? Infinity, isNumber: true},
            ...data.statistics.map((title, k) => ({title, key: task => task.runs[i]?.statistics[k] ?? Infinity, isNumber: true}))])];
}

function runsTable(tasks, names) {
  const differ = task => new Set(names.map((_, i) => task.runs[i]?.outcome)).size > 1;
  const kinds = [["any outcome", () => true], ["outcomes differ", differ],
                 ["solved by only one", task => task.best && task.runs.filter(isSolved).length === 1],
                 ...data.outcomes.map(outcome => [outcome, task => task.runs.some(run => run.outcome === outcome)])];
  const search = element("input", {id: "search", type: "search", placeholder: "Filter by name", "aria-label": "Filter by name",
                                   oninput: select});
  const kind = chooser("outcome", "Outcome", kinds.map(([name]) => name), select);
  const previous = element("button", {id: "previous", onclick: () => show(first - kPageSize)}, "Previous");
  const next = element("button", {id: "next", onclick: () => show(first + kPageSize)}, "Next");
  const count = element("span", {id: "count"});
  const headings = columnsOf(names).map(column => {
    const heading = element("th", {class: column.isNumber ? "number" : ""},
                            element("button", {onclick: () => sort(column, heading)}, column.title));
    return heading;
  });
  const node = table("runs", headings, []);
  let sorted = tasks;
  let selected = [];
  let first = 0;

  function show(start) {
    first = start;
    const rows = selected.slice(first, first + kPageSize);
    replaceAll(node.tBodies[0], rows.map(task => element("tr", {}, element("td", {}, task.name), element("td", {}, task.expected),
                                                         names.flatMap((name, i) => runCells(task, name, task.runs[i])))));
    count.textContent = rows.length === 0 ? "no tasks" : `${first + 1} to ${first + rows.length} of ${selected.length} tasks`;
    previous.disabled = first === 0;
    next.disabled = first + kPageSize >= selected.length;
  }
  function select() {
    const text = search.value.toLowerCase();
    const [, isOfKind] = kinds[kind.selectedIndex];
    selected = sorted.filter(task => task.name.toLowerCase().includes(text) && isOfKind(task));
    show(0);
  }
  function sort(column, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    sorted = tasks.map(task => [column.key(task), task]).sort(([a], [b]) => sign * ((a > b) - (a < b))).map(([, task]) => task);
    select();
  }
  function focusOn(task) {
    search.value = task.name;
    kind.selectedIndex = 0;
    select();
    search.scrollIntoView();
  }
  select();
  return {nodes: [element("div", {class: "controls"}, search, kind, previous, next, count), node], focusOn};
}
