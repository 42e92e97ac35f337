"use strict";
// The page's top half, and the helpers that both halves use. All text goes in through el(), as text nodes.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const statuses = ["recovered", "reconstructed", "missing"];
const labels = data.labels.map(label => label.split("/"));
const statusOf = file => labels[file.label][0];

function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, children);
}

function fill(element, children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

const number = n => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const dotted = (...parts) => parts.filter(Boolean).join("  ·  ");
const mark = status => el("span", `mark ${status}`);
const sentence = clause => clause[0].toUpperCase() + clause.slice(1) + ".";

// when gives a local time in the form that --at accepts.
const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });
const when = time => (time && Math.abs(time) < 8e15 ? clock.format(time) : "no time");

// word spells an argument so that every shell reads it alike, or else gives a placeholder.
function word(text, placeholder) {
  if (!/^[\p{L}\p{N}\/._][\p{L}\p{N}\/._:+@ -]*$/u.test(text)) return placeholder;
  return text.includes(" ") ? `"${text}"` : text;
}

const command = (verb, ...args) => el("code", "command", ["recover", verb, "--root", word(data.root, "ROOT"), ...args].join(" "));

function tally(files) {
  const counts = { recovered: 0, reconstructed: 0, missing: 0 };
  for (const file of files) counts[statusOf(file)]++;
  return counts;
}

function showHeader() {
  const name = data.root.split("/").pop() || data.root;
  document.title = `${name}: recovery report`;
  fill(byId("name"), [name]);
  fill(byId("about"), [dotted(
    data.root,
    `${count(data.sessions, "session")}${data.agents.length ? " of " + data.agents.join(", ") : ""}`,
    data.base && `base commit ${data.base.slice(0, 10)}`,
    data.filtered && "only the files that --include and --exclude select",
  )]);
}

function showCoverage() {
  const [files, lost, later, fragments] = data.folders, counts = tally(files);
  fill(byId("headline"), [files.length ? `${number(counts.recovered)} of ${count(files.length, "file")} recovered` : "No files at this moment"]);
  fill(byId("meter"), statuses.map(status => counts[status] && styled(el("span", status), { flexGrow: counts[status] })));
  fill(byId("counts"), statuses.map(status => el("div", "", el("dt", "", mark(status), status), el("dd", "", number(counts[status])))));
  const besides = [
    lost.length && `${count(lost.length, "destroyed version")} in lost/`,
    later.length && `${count(later.length, "file")} written afterwards in later/`,
    fragments.length && `${count(fragments.length, "piece")} in fragments/`,
    data.links && `${count(data.links, "symbolic link")} listed in coverage.json`,
    data.diverged && `${count(data.diverged, "change")} that replayed otherwise than recorded`,
    data.commits && `${count(data.commits, "commit")} that --git rebuilds`,
  ].filter(Boolean);
  fill(byId("outcome"), [
    data.exact ? "An exact recovery: the records prove every file. " :
      "The records prove the bytes of a recovered file. A reconstructed one needs a look. Of a missing one, only the name is known. ",
    besides.length && el("p", "also", `Also: ${besides.join("; ")}.`),
    !data.base && counts.recovered < files.length && el("p", "", "If you have a git clone, it may fill in more:", command("replay", "--base CLONE")),
  ]);
}

function harm(incident) {
  const verb = { delete: "deleted", discard: "discarded work in", overwrite: "overwrote" }[incident.kind];
  if (!incident.files) return `${incident.agent} may have deleted files`;
  return `${incident.agent} ${incident.possible ? "possibly " : ""}${verb} ${count(incident.files, "file")} (${count(incident.lines, "line")})`;
}

const describeIncident = incident => [
  el("span", "harm", `▲ ${harm(incident)}`), el("span", "quiet", `  ·  ${dotted(incident.id, when(incident.time))}`),
  el("pre", "command", incident.act),
];

function showTimeline() {
  const { kind, time, moment, bars, incidents, incidentCount } = data.timeline;
  const chosen = incidents.find(incident => incident.chosen), others = incidents.filter(incident => !incident.chosen);
  const place = chosen ? "just before the incident" : kind === "at_time" ? `at ${when(time)}` : "at the end of the records";
  fill(byId("moment"), [`The project ${place}`]);

  const tallest = Math.max(1, ...bars.map(bar => bar.written)), deepest = Math.max(1, ...bars.map(bar => bar.removed));
  const column = (className, n, most, room) => n && styled(el("span", className), { height: `${2 + room * Math.sqrt(n / most)}px` });
  const columns = bars.map((bar, i) => {
    const hits = incidents.filter(incident => incident.bar === i);
    const element = el("div", `bar${i < moment ? "" : " after"}${hits.length ? " hit" : ""}`,
      column("written", bar.written, tallest, 34), column("gone", bar.removed, deepest, 14));
    element.title = [dotted(bar.time && when(bar.time), `${bar.written} written, ${bar.removed} removed`), ...hits.slice(0, 5).map(harm)].join("\n");
    return element;
  });
  const share = bars.length ? moment / bars.length : 1;
  fill(byId("timeline"), [columns, styled(el("div", share > 0.7 ? "now late" : "now", el("span", "", "The moment")), { left: `${100 * share}%` })]);
  byId("timeline").ariaLabel = `Changes in their order, with ${count(incidentCount, "incident")}. The moment is ${place}.`;
  fill(byId("axis"), bars.length ? [when(bars[0].time), "writes above, removals below", when(bars.at(-1).time)].map(text => el("span", "", text)) : ["No recorded changes."]);

  const more = incidentCount - (chosen ? 1 : 0);
  fill(byId("incidents"), [
    chosen && describeIncident(chosen),
    el("details", "", el("summary", "quiet", more ? `${count(more, chosen ? "other incident" : "incident")}, and how to choose another moment` : "How to choose another moment"),
      command("replay", more ? "--before ID" : "--at TIME"), command("replay", "--latest"),
      el("ul", "", others.map(incident => el("li", "", describeIncident(incident)))),
      more > others.length && el("p", "quiet", `These are the largest ${others.length}. List all with:`, command("incidents"))),
  ]);
}

showHeader();
showCoverage();
showTimeline();
