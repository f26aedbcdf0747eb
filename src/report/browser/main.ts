import type { ListedCase } from "./listed-case.ts";
import { renderMarkdown } from "./markdown.ts";

/** Only this many rows are added at a time, and a row's details only when it opens, so a large run stays quick. */
const PAGE_SIZE = 100;

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no #${id}.`);
}

const cases: ListedCase[] = JSON.parse(element("data", HTMLScriptElement).text);
const filters = element("filters", HTMLFormElement);
const search = element("search", HTMLInputElement);
const rows = element("cases", HTMLDivElement);
const skill = element("skill", HTMLSelectElement);
const chips = [...filters.querySelectorAll<HTMLInputElement>(".chip input")];
const more = element("more", HTMLButtonElement);
/** The open cases, the one last touched at the end, each with the attempts that were chosen in it. */
const open = new Map<string, string[]>();
let matching: ListedCase[] = [];
const chosenStatuses = () => chips.filter((chip) => chip.checked).map((chip) => chip.value);
const focusOn = (row?: Element | null) => row?.querySelector("summary")?.focus();

/** A name that came from a file on macOS may spell its accents differently from one that is typed. */
const folded = (text: string) => text.normalize().toLowerCase();

function applyFilters(): void {
  const statuses = chosenStatuses();
  const words = folded(search.value).split(/\s+/);
  const named = cases.filter(
    (each) => (!skill.value || each.skill === skill.value) && words.every((word) => folded(each.name).includes(word)),
  );
  for (const { value, nextElementSibling: count } of chips) {
    count?.replaceChildren(named.filter((each) => each.severity === value).length.toLocaleString("en"));
  }
  matching = named.filter((each) => statuses.length === 0 || statuses.includes(each.severity));
  rows.replaceChildren();
  extendTo(PAGE_SIZE);
  element("count", HTMLOutputElement).value =
    matching.length === 0 && cases.length > 0 ? "No case matches" : `${matching.length} of ${cases.length}`;
}

function extendTo(count: number): void {
  rows.append(...matching.slice(rows.childElementCount, count).map(createRow));
  const left = matching.length - rows.childElementCount;
  more.hidden = left === 0;
  more.textContent = `Show ${Math.min(left, PAGE_SIZE)} more of ${left}`;
}

function createRow({ name, rowHtml, detailsHtml }: ListedCase): HTMLDetailsElement {
  const row = document.createElement("details");
  row.className = "case";
  row.innerHTML = `<summary>${rowHtml}</summary>`;
  const fill = () => {
    if (row.childElementCount === 1) row.insertAdjacentHTML("beforeend", `<div class="case-body">${detailsHtml}</div>`);
    showAttempts(row, open.get(name) ?? []);
  };
  const touch = (attempts: string[]) => {
    open.delete(name);
    if (row.open) open.set(name, attempts);
    fill();
    writeAddress();
  };
  row.open = open.has(name);
  if (row.open) fill();
  row.addEventListener("toggle", () => (row.open === open.has(name) ? fill() : touch([])));
  row.addEventListener("click", ({ target }) => {
    const id = target instanceof HTMLElement ? target.dataset.attempt : undefined;
    if (id === undefined) return;
    touch([...(open.get(name) ?? []).filter((other) => other[0] !== id[0]), id]);
    row.querySelector(`[data-pane="${id}"] h4`)?.scrollIntoView({ block: "center" });
  });
  return row;
}

function showAttempts(row: HTMLElement, ids: string[]): void {
  const panes = [...row.querySelectorAll<HTMLElement>(".attempt")];
  for (const chosen of panes.filter(({ dataset }) => ids.includes(dataset.pane ?? ""))) {
    for (const pane of panes) if (pane.parentElement === chosen.parentElement) pane.hidden = pane !== chosen;
  }
  const shown = panes.filter((pane) => !pane.hidden);
  shown.forEach(renderMarkdown);
  for (const cell of row.querySelectorAll<HTMLElement>("[data-attempt]")) {
    cell.ariaPressed = String(shown.some(({ dataset }) => dataset.pane === cell.dataset.attempt));
  }
}

/** `case` is the one last touched, and `open` the others. */
function writeAddress(): void {
  const others = [...open];
  const [name = "", attempts = []] = others.pop() ?? [];
  const fields = {
    case: [name],
    attempt: attempts,
    open: others.map(([each]) => each),
    status: chosenStatuses(),
    skill: [skill.value],
    find: [search.value],
  };
  const pairs = Object.entries(fields).flatMap(([key, values]) => values.filter(Boolean).map((value) => [key, value]));
  history.replaceState(null, "", `#${new URLSearchParams(pairs)}`);
}

function readAddress(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  const name = address.get("case");
  open.clear();
  for (const other of address.getAll("open")) open.set(other, []);
  if (name !== null) open.set(name, address.getAll("attempt"));
  for (const chip of chips) chip.checked = address.getAll("status").includes(chip.value);
  skill.value = address.get("skill") ?? "";
  search.value = address.get("find") ?? "";
  applyFilters();
  const index = matching.findIndex((each) => each.name === name);
  extendTo(index + 1);
  focusOn(rows.children[index]);
  rows.children[index]?.scrollIntoView();
}

function moveFocus(step: number): void {
  const current = document.activeElement?.closest(".case");
  const neighbour = step > 0 ? current?.nextElementSibling : current?.previousElementSibling;
  focusOn(current ? neighbour : rows.firstElementChild);
}

const SHORTCUTS = new Map([
  ["/", () => search.focus()],
  ["j", () => moveFocus(1)],
  ["k", () => moveFocus(-1)],
]);

document.addEventListener("keydown", (event) => {
  if (event.target === search && (event.key === "Enter" || event.key === "Escape") && !event.isComposing) {
    event.preventDefault();
    search.blur();
    return moveFocus(1);
  }
  const typing = event.target === search || event.target instanceof HTMLSelectElement;
  const shortcut = SHORTCUTS.get(event.key);
  if (!shortcut || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  shortcut();
});

more.addEventListener("click", () => {
  const first = rows.childElementCount;
  extendTo(first + PAGE_SIZE);
  focusOn(rows.children[first]);
});
filters.addEventListener("input", () => {
  applyFilters();
  writeAddress();
});
filters.addEventListener("submit", (event) => event.preventDefault());
// A link to the address that the page already has changes no hash, and must still lead to its case.
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.href === location.href) readAddress();
});
addEventListener("hashchange", () => location.hash !== "#plots" && readAddress());
readAddress();
