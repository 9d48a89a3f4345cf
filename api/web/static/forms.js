// Conveniences for forms. Every page works without them.
"use strict";

{
  const busy = document.getElementById("busy");
  const all = (selector) => document.querySelectorAll(selector);

  function rest() {
    busy.textContent = "";
    for (const form of all("form[aria-busy]")) form.removeAttribute("aria-busy");
  }

  // The page may come back from the browser's history as it was left, or its loading may be stopped.
  addEventListener("pageshow", rest);
  addEventListener("popstate", rest); // a form that is sent unchanged to an anchor loads nothing
  addEventListener("keydown", (event) => event.key === "Escape" && rest());

  // A browser may hold a page in memory though told not to store it, and its user may have signed out since.
  if (document.querySelector(".account")) {
    addEventListener("pagehide", (event) => (document.body.hidden = event.persisted));
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  // An anchor never reaches the service, so the page that asks for a key adds it to the address to return to.
  for (const input of all("[data-keep-anchor]")) {
    if (!input.value.includes("#")) input.value += location.hash;
  }

  for (const form of document.forms) {
    form.addEventListener("submit", (event) => {
      if (form.method === "post" && form.hasAttribute("aria-busy")) return event.preventDefault();
      form.setAttribute("aria-busy", "true");
      busy.textContent = form.dataset.busy ?? "Loading…";
    });
    // An address that is shared should hold only what was filled in.
    form.addEventListener("formdata", ({ formData }) => {
      if (form.method !== "get") return;
      for (const name of new Set(formData.keys())) {
        if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
      }
    });
  }

  for (const link of all("a[data-busy]")) {
    link.addEventListener("click", (event) => {
      if (!(event.ctrlKey || event.metaKey || event.shiftKey)) busy.textContent = link.dataset.busy;
    });
  }

  for (const box of all("[data-enter-submits]")) {
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      box.form.requestSubmit();
    });
  }

  for (const zone of all(".drop")) {
    const input = zone.querySelector("input");
    const weigh = () => {
      const tooLarge = input.files[0]?.size > Number(input.dataset.maxBytes);
      input.setCustomValidity(tooLarge ? "This file is over the size limit. Split it, or choose another." : "");
      if (tooLarge) input.reportValidity();
    };
    input.addEventListener("change", weigh);
    zone.addEventListener("dragover", (event) => {
      event.preventDefault();
      zone.classList.add("over");
    });
    zone.addEventListener("dragleave", () => zone.classList.remove("over"));
    zone.addEventListener("drop", (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      if (!event.dataTransfer.files.length) return;
      input.files = event.dataTransfer.files;
      weigh();
      if (input.files.length > 1) {
        input.setCustomValidity("Drop one file at a time.");
        input.reportValidity();
      } else if (input.validity.valid) {
        input.form.querySelector("button").focus();
      }
    });
  }

  for (const button of all("[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => print());
  }

  // Paper has no way to open what is folded.
  addEventListener("beforeprint", () => {
    const folded = all(".result details:not([open]), #rows details:not([open])");
    for (const section of folded) section.open = true;
    addEventListener("afterprint", () => folded.forEach((section) => (section.open = false)), { once: true });
  });

  for (const button of navigator.clipboard ? all("[data-copy]") : []) {
    button.hidden = false;
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", () =>
      navigator.clipboard.writeText(new URL(button.dataset.copy, location.href).href).then(
        () => (button.textContent = "Copied"),
        () => (button.textContent = "Copy it from the address bar"),
      ),
    );
  }
}
