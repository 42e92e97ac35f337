
// The file browser. Only the rows in view are in the document, so any number of files is quick.

const rowHeight = 28, mostOpened = 200;
const folders = [
  { name: "Project", dir: "tree", about: "" },
  { name: "Lost", dir: "lost", about: "Versions that were destroyed or shelved" },
  { name: "Later", dir: "later", about: "Work recorded after the moment" },
  { name: "Fragments", dir: "fragments", about: "Pieces with no place in a file" },
].map((folder, i) => ({ ...folder, files: data.folders[i] }));
const view = { folder: folders.find(folder => folder.files.length) ?? folders[0], status: "", top: null, rows: [], selected: null };
const tree = byId("tree"), filter = byId("filter"), detail = byId("detail");

const reasonName = reason => reason.replaceAll("_", " ");
const size = n => (n < 1024 ? count(n, "byte") : n < 1 << 20 ? `${(n / 1024).toFixed(1)} KiB` : `${(n / (1 << 20)).toFixed(1)} MiB`);

function labelText(index) {
  const [status, confidence] = labels[index];
  return status === "reconstructed" ? `${status}, ${confidence}` : status;
}

const label = index => el("span", `label ${labels[index][0]}`, mark(labels[index][0]), labelText(index));

// grow builds the folders around some files, and gives the top one and the files' nodes.
function grow(files) {
  const newFolder = (name, parent) =>
    ({ name, parent, depth: parent ? parent.depth + 1 : 0, folders: new Map(), files: [], counts: tally([]), open: files.length <= mostOpened });
  const top = newFolder("", null);
  const leaves = files.map(file => {
    const names = file.path.split("/"), name = names.pop();
    let parent = top;
    for (const part of names) {
      if (!parent.folders.has(part)) parent.folders.set(part, newFolder(part, parent));
      parent = parent.folders.get(part);
      parent.counts[statusOf(file)]++;
    }
    const leaf = { name, parent, depth: parent.depth + 1, file };
    parent.files.push(leaf);
    return leaf;
  });
  return [top, leaves];
}

function flatten() {
  view.rows = [];
  for (const waiting = [view.top]; waiting.length;) {
    const node = waiting.pop();
    if (node.parent) view.rows.push(node);
    if (!node.file && (node.open || !node.parent)) {
      for (const child of [...node.folders.values(), ...node.files].reverse()) waiting.push(child);
    }
  }
  byId("rows").style.height = `${view.rows.length * rowHeight + 8}px`;
}

function refresh() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean), all = view.folder.files;
  const files = all.filter(file => {
    file.search ??= `${file.path} ${(file.reasons ?? []).join(" ")}`.toLowerCase();
    return (!view.status || statusOf(file) === view.status) && words.every(part => file.search.includes(part));
  });
  const [top, leaves] = grow(files);
  const first = leaves.find(leaf => leaf.file === view.selected?.file) ?? leaves.find(leaf => statusOf(leaf.file) === "reconstructed") ?? leaves[0];
  for (let node = first?.parent; node; node = node.parent) node.open = true;
  view.top = top;
  fill(byId("shown"), [dotted(files.length < all.length ? `${number(files.length)} of ${count(all.length, "file")}` : count(all.length, "file"), view.folder.about)]);
  for (const [i, button] of [...byId("folders").children].entries()) button.ariaPressed = folders[i] === view.folder;
  for (const [i, button] of [...byId("statuses").children].entries()) button.ariaPressed = statuses[i] === view.status;
  flatten();
  select(first);
}

function select(node) {
  view.selected = node;
  const y = view.rows.indexOf(node) * rowHeight;
  tree.scrollTop = Math.max(Math.min(tree.scrollTop, y), y + rowHeight + 8 - tree.clientHeight);
  drawRows();
  fill(detail, !node ? [el("p", "quiet", "No file matches.")] : node.file ? describeFile(node.file) : describeFolder(node));
  detail.scrollTop = 0;
}

function toggle(node) {
  if (!node.file) {
    node.open = !node.open;
    flatten();
  }
  select(node);
}

function drawRows() {
  const first = Math.max(0, Math.floor(tree.scrollTop / rowHeight) - 10), end = first + Math.ceil(tree.clientHeight / rowHeight) + 20;
  tree.removeAttribute("aria-activedescendant");
  fill(byId("rows"), view.rows.slice(first, end).map((node, i) => drawRow(node, first + i)));
}

function drawRow(node, index) {
  const name = el("span", "name", node.name), status = node.file && statusOf(node.file);
  const row = node.file ?
    el("div", "row", mark(status), name, status !== "recovered" && el("span", `label ${status}`, labelText(node.file.label))) :
    el("div", "row", name, statuses.map(s => node.counts[s] && el("span", `label ${s}`, mark(s), number(node.counts[s]))));
  Object.assign(row, {
    id: `row${index}`, role: "treeitem", ariaLevel: node.depth, ariaSelected: node === view.selected, onclick: () => toggle(node),
    ariaLabel: `${node.name}, ${node.file ? labelText(node.file.label) : statuses.map(s => `${node.counts[s]} ${s}`).join(", ")}`,
  });
  if (!node.file) row.ariaExpanded = node.open;
  if (node === view.selected) tree.setAttribute("aria-activedescendant", row.id);
  return styled(row, { top: `${index * rowHeight}px`, paddingLeft: `${16 * Math.min(node.depth, 12) - 4}px` });
}

function onTreeKey(event) {
  const node = view.selected, at = view.rows.indexOf(node), page = Math.floor(tree.clientHeight / rowHeight);
  const go = index => select(view.rows[Math.max(0, Math.min(index, view.rows.length - 1))]);
  const action = {
    ArrowDown: () => go(at + 1), ArrowUp: () => go(at - 1), PageDown: () => go(at + page), PageUp: () => go(at - page),
    Home: () => go(0), End: () => go(Infinity),
    ArrowRight: () => (node.open ? go(at + 1) : toggle(node)),
    ArrowLeft: () => (node.open ? toggle(node) : node.depth > 1 && select(node.parent)),
    Enter: () => (node.file ? detail.focus() : toggle(node)),
  }[event.key];
  if (action && node && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
}

const describeFolder = node => [
  el("h2", "", `${node.name}/`),
  statuses.map(s => node.counts[s] && el("p", `label ${s}`, mark(s), `${count(node.counts[s], "file")} ${s}`)),
];

function describeFile(file) {
  const stored = statusOf(file) !== "missing", suffix = view.folder.dir !== "fragments" ? "" : file.patch ? ".patch" : ".fragment";
  return [
    el("h2", "", file.path),
    el("p", "", label(file.label), stored && el("span", "quiet", `  ·  ${dotted(size(file.size), file.asOf && `as of ${when(file.asOf)}`)}`)),
    stored && el("p", "quiet", "In ", el("code", "", `${view.folder.dir}/${file.storedAs ?? file.path + suffix}`)),
    el("h3", "", "Why this label"),
    el("ul", "",
      (file.reasons ?? []).map(reason => el("li", "", sentence(data.reasons[reason] ?? reason), " ", el("span", "quiet", reasonName(reason)))),
      file.incident && el("li", "", `It lost ${count(file.lostLines ?? 0, "line")} at ${when(file.lostAt)}, in the call ${file.incident}.`),
      file.bystanders && el("li", "quiet", `${count(file.bystanders, "program")} that named no file, such as tests and builds, ran since.`),
      file.secret && el("li", "harm", "It holds something that looks like a secret, so its diffs are left out.")),
    file.gaps && describeGaps(file),
    describeHistory(file, data.histories[file.history - 1]),
  ];
}

const describeGaps = file => [
  el("h3", "", count(file.gapCount, "gap")),
  el("div", "gaps", file.gaps.map(([line]) => styled(el("span"), { left: `${100 * (line - 0.5) / Math.max(file.lines, line)}%` }))),
  el("ul", "",
    file.gaps.map(([line, lines]) => el("li", "", `The marker on line ${line} stands for ${lines ? count(lines, "line") : "an unknown number of lines"}.`)),
    file.gapCount > file.gaps.length && el("li", "quiet", "The rest are in coverage.json.")),
];

function describeHistory(file, { versions, total, current }) {
  if (!versions) return [];
  const first = versions[0].k - (versions[0].f ?? 0), last = versions.at(-1).k;
  const name = word(file.path, "FILE"), opened = versions.findLast(v => v.d && v.k <= current) ?? versions.find(v => v.d);
  return [
    el("h3", "", last - first + 1 < total ? `History: versions ${first} to ${last} of ${total}` : "History"),
    el("ol", "", versions.map(v => describeVersion(v, current, v === opened)).reverse()),
    el("p", "quiet", "The page holds only some recent diffs. For every version, and the diff of any one:",
      command("log", name), command("diff", word(`${file.path}@${opened?.k ?? Math.max(current, 1)}`, "FILE@VERSION"))),
  ];
}

function describeVersion(v, current, open) {
  const n = v.k;
  const operation = {
    write: "Written", edit: "Edited", remove: "Removed", move: "Moved", base: "From git", seen: "Seen",
    unseen_change: "Changed outside the records", doubt: "Put in doubt", mode: "Mode changed", attach: "Attached",
  }[v.o];
  return el("li", "version",
    el("div", "what", el("code", "quiet", `@${n}`), el("strong", "", operation ?? v.o), v.f && `${v.f + 1} times`, v.m && `from ${v.m}`,
      n === current && el("span", "tag", "at the moment"), n > current && el("span", "quiet", "after the moment"),
      v.i && el("span", "harm", `▲ incident ${v.i}`), v.v && el("span", "harm", "replayed otherwise than recorded"),
      !v.x && label(v.l ?? 0)),
    el("p", "quiet", dotted(when(v.t), v.n && size(v.n), data.sources[v.s ?? 0] + (v.r ? `, line ${v.r}` : ""))),
    v.d && describeDiff(v.d, open));
}

function describeDiff({ added, removed, hunks, cut }, open) {
  const line = text => el({ "+": "ins", "-": "del" }[text[0]] ?? "span", text[0] === "@" ? "hunk" : "", text);
  const details = el("details", "", el("summary", "", `+${number(added)} −${number(removed)}`),
    el("pre", "diff", hunks.split("\n").map(text => text && line(text)), cut && el("span", "hunk", "… the rest is left out")));
  return Object.assign(details, { open });
}

function button(onclick, ...children) {
  return Object.assign(el("button", "", children), { onclick: () => { onclick(); refresh(); } });
}

fill(byId("folders"), folders.map(folder => Object.assign(
  button(() => (view.folder = folder), folder.name, el("small", "", number(folder.files.length))), { disabled: !folder.files.length })));
fill(byId("statuses"), statuses.map(status => button(() => (view.status = view.status === status ? "" : status), mark(status), status)));
filter.oninput = refresh;
filter.onkeydown = event => {
  if (event.key === "ArrowDown" || event.key === "Enter") {
    event.preventDefault();
    tree.focus();
  }
};
document.onkeydown = event => {
  if (event.key === "/" && event.target !== filter) {
    event.preventDefault();
    filter.focus();
  }
};
tree.onkeydown = onTreeKey;
tree.onscroll = window.onresize = drawRows;
refresh();
