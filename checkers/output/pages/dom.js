"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

/** Strings among the children become text nodes, so that no data is ever taken for markup. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function replaceAll(node, children) {
  node.replaceChildren();
  fill(node, {}, children);
}

function chooser(id, label, names, onchange) {
  return element("select", {id, "aria-label": label, onchange}, names.map(name => element("option", {}, name)));
}

function table(id, headings, rows) {
  return element("table", {id}, element("thead", {}, element("tr", {}, headings)),
                 element("tbody", {}, rows.map(cells => element("tr", {}, cells))));
}
