import type { ListedCase } from "./listed-case.ts";

/** Only this many rows are added at a time, and a row's details only when it opens, so a large run stays quick. */
const PAGE_SIZE = 100;

export interface CaseList {
  show(cases: ListedCase[]): void;
  /** Opens a case among those being shown, and moves to it. */
  reveal(name: string): void;
}

export function createCaseList(list: HTMLElement, more: HTMLButtonElement): CaseList {
  let cases: ListedCase[] = [];

  function extendTo(count: number): void {
    list.append(...cases.slice(list.childElementCount, count).map(createRow));
    const left = cases.length - list.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show ${Math.min(left, PAGE_SIZE)} more of ${left}`;
  }

  more.addEventListener("click", () => {
    const first = list.childElementCount;
    extendTo(first + PAGE_SIZE);
    list.children[first]?.querySelector("summary")?.focus();
  });

  return {
    show(chosen) {
      cases = chosen;
      list.replaceChildren();
      extendTo(PAGE_SIZE);
    },
    reveal(name) {
      const index = cases.findIndex((each) => each.name === name);
      extendTo(index + 1);
      const row = list.children[index];
      if (!(row instanceof HTMLDetailsElement)) return;
      row.open = true;
      row.querySelector("summary")?.focus();
      row.scrollIntoView();
    },
  };
}

function createRow({ rowHtml, detailsHtml }: ListedCase): HTMLDetailsElement {
  const row = document.createElement("details");
  row.className = "case";
  row.innerHTML = `<summary>${rowHtml}</summary>`;
  const fill = () => row.insertAdjacentHTML("beforeend", `<div class="case-body">${detailsHtml}</div>`);
  row.addEventListener("toggle", fill, { once: true });
  return row;
}
