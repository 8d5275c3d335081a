// A browser cannot lay out 100,000 rows, so the table has only the first that fit the search.
const STEP = 100;
const rows = JSON.parse(document.getElementById("rows").textContent);
const texts = rows.map((row) => row.join(" ").toLowerCase());
const [search, count, lines, more] = ["search", "count", "lines", "more"].map((id) => document.getElementById(id));
const body = lines.tBodies[0];
let found = rows;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showMore() {
  for (const [id, time, agent, project, outcome, by, call, said] of found.slice(body.rows.length, body.rows.length + STEP)) {
    const row = body.insertRow();
    row.append(...[id, time, agent, project.split(/[\\/]/).pop(), outcome, by].map((text) => element("td", text)));
    row.cells[3].title = project;
    row.insertCell().append(element("code", call), element("p", said, "muted"));
  }
  const [shown, all] = [body.rows.length, found.length].map((number) => number.toLocaleString("en"));
  count.textContent = found.length ? `${shown} of ${all}, the newest first` : "Nothing found.";
  more.hidden = body.rows.length === found.length;
  lines.hidden = found.length === 0;
}

search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/);
  found = rows.filter((_, index) => words.every((word) => texts[index].includes(word)));
  body.replaceChildren();
  showMore();
});
more.addEventListener("click", showMore);
showMore();
