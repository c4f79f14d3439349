// Only the first matches become table rows, which keeps typing quick at any number of ports.
const MOST_ROWS = 200;
const section = document.getElementById("ports");
const search = section.querySelector("input");
const rows = JSON.parse(section.querySelector("script").textContent);
const texts = rows.map((cells) => cells.join(" ").toLowerCase());

function carries(cells, vlan) {
  return [...cells[4].matchAll(/(\d+)(?:-(\d+))?/g)].some(([, first, last]) => first <= vlan && vlan <= (last ?? first));
}

function show() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  // A bare number is a VLAN, which may be inside a range.
  const found = rows.filter((cells, index) =>
    words.every((word) => (/^\d+$/.test(word) ? carries(cells, Number(word)) : texts[index].includes(word))),
  );
  const body = section.querySelector("tbody");
  body.replaceChildren();
  for (const cells of found.slice(0, MOST_ROWS)) {
    const row = body.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
  const more = found.length > MOST_ROWS ? `; the first ${MOST_ROWS} are shown` : "";
  section.querySelector("output").textContent = `${found.length} of ${rows.length} ports in use${more}`;
}

search.addEventListener("input", show);
document.addEventListener("click", (event) => {
  if (event.target.dataset.find === undefined) return;
  search.value = event.target.dataset.find;
  show();
});
search.value = new URLSearchParams(location.search).get("find") ?? "";
show();
