// Suggests names under each field that has data-suggest, as an ARIA combobox.
// A name is taken only when it is chosen: numbers that differ by one character are different products.
"use strict";

const suggestionsAddress = new URL("../suggestions", document.currentScript.src); // the service may be under a path

for (const input of document.querySelectorAll("[data-suggest]")) {
  const list = Object.assign(document.createElement("ul"), { id: `${input.id}-suggestions`, className: "suggestions", tabIndex: -1 });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Suggestions");
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  let active = -1;
  let timer;

  const highlight = (index) => {
    active = index;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    if (index < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[index].id);
    list.children[index].scrollIntoView({ block: "nearest" });
  };

  const close = () => {
    clearTimeout(timer);
    show([]);
  };

  const choose = (option) => {
    input.value = option.firstChild.textContent;
    close();
  };

  const show = (names) => {
    list.replaceChildren(
      ...names.map(({ name, summary }, index) => {
        const option = Object.assign(document.createElement("li"), { id: `${list.id}-${index}` });
        option.setAttribute("role", "option");
        option.append(
          Object.assign(document.createElement("strong"), { textContent: name }),
          Object.assign(document.createElement("small"), { textContent: summary }),
        );
        option.addEventListener("click", () => choose(option));
        return option;
      }),
    );
    list.hidden = !names.length;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(-1);
  };

  const fetchNames = async () => {
    const q = input.value;
    let names = [];
    try {
      const reply = await fetch(`${suggestionsAddress}?${new URLSearchParams({ kind: input.dataset.suggest, q: q.slice(0, 200) })}`);
      if (reply.ok) names = await reply.json();
    } catch {
      // The field works without suggestions.
    }
    if (q === input.value && document.activeElement === input) show(names);
  };

  input.addEventListener("input", () => {
    clearTimeout(timer);
    highlight(-1);
    timer = setTimeout(fetchNames, 100);
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // so that the field keeps the focus
  input.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (!count) fetchNames();
      else highlight(event.key === "ArrowDown" ? (active + 1) % count : (Math.max(active, 0) + count - 1) % count);
    } else if (event.key === "Enter" && active >= 0) {
      event.preventDefault();
      choose(list.children[active]);
    } else if (event.key === "Escape") {
      close();
    }
  });
  close();
}
