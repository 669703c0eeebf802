// The cursor lives here, so each key applies to the text that is on show, however slow the line.
// Every step is numbered, and is sent again until the server says that it has taken it.
// Users' text reaches the page only through textContent.

const MOST_BUTTONS = 15;
const COLUMNS = {
  text: "Text",
  label: "Label",
  by: "Given by",
  prediction: "Prediction",
  confidence: "Confidence",
};

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
const same = (first, second) => String([...first].sort()) === String([...second].sort());

class Labeller {
  steps = []; // that the server has not yet taken
  count = 0;
  history = [];
  ticked = new Map();
  draft = null; // the classes that are switched on, where a text may have several

  receive(data, root, send) {
    const isNewList = data.list !== this.data?.list;
    Object.assign(this, { data, root, send });
    this.count = Math.max(this.count, data.taken);
    this.steps = this.steps.filter((step) => step.number > data.taken);
    if (isNewList) {
      this.history = [];
      this.ticked.clear();
    }
    if (isNewList || (!this.steps.length && data.at !== this.at)) {
      this.at = data.at;
      this.draft = null;
    }
    for (const row of data.rows) if (this.ticked.has(row.id)) this.ticked.set(row.id, row);
    this.draw();
    if (isNewList && data.checking) this.comeIntoSight();
  }

  // What stood above the card leaves the page a moment later, and would take the card along.
  comeIntoSight() {
    const scroll = () => this.card.scrollIntoView({ block: "center" });
    const watcher = new ResizeObserver(() => this.isInSight || scroll());
    scroll();
    watcher.observe(document.querySelector("[data-testid=stMainBlockContainer]"));
    for (const event of ["wheel", "pointerdown"])
      document.addEventListener(event, () => watcher.disconnect(), { once: true });
  }

  // What is on show

  get card() {
    return this.root.querySelector(".card");
  }

  get isInSight() {
    const { top, bottom } = this.root.querySelector(".text").getBoundingClientRect();
    return bottom > 0 && top < window.innerHeight;
  }

  rowAt(at) {
    const row = this.data.rows[at - this.data.start];
    return row && this.withSteps(row);
  }

  withSteps(row) {
    return this.steps.reduce((now, step) => ({ ...now, ...step.shown?.[row.id] }), row);
  }

  get chosen() {
    if (this.ticked.size) return [...this.ticked.values()].map((row) => this.withSteps(row));
    return [this.rowAt(this.at)].filter(Boolean);
  }

  switchedOn(row) {
    if (this.draft && !this.ticked.size) return this.draft.classes;
    return row.label || !this.data.several ? row.classes : row.guess;
  }

  // Steps

  take(step) {
    this.steps.push({ ...step, number: ++this.count, list: this.data.list, at: this.at });
    const steps = this.steps.map(({ shown, ...rest }) => rest);
    this.send("sent", { visit: this.data.visit, steps });
    this.draw();
  }

  move(at) {
    const last = this.data.total - (this.data.checking ? 0 : 1);
    this.at = Math.max(0, Math.min(at, last));
    this.draft = null;
    this.ticked.clear();
  }

  go(at, step = {}) {
    this.move(at);
    this.take(step);
  }

  give(classesOf, { movesOn = true, confirmed = false } = {}) {
    const labels = {},
      shown = {},
      before = {};
    for (const row of this.chosen) {
      const classes = classesOf(row);
      if (classes === undefined || (classes === null && !row.by_hand)) continue;
      const names = this.data.classes.filter((each) => classes?.includes(each.id));
      const label =
        classes &&
        (names
          .map((each) => each.name)
          .sort()
          .join("; ") ||
          "(none)");
      labels[row.id] = classes;
      before[row.id] = row;
      shown[row.id] = {
        classes: classes ?? [],
        label: label ?? "",
        by: label ? "you" : "",
        by_hand: !!label,
      };
    }
    if (!Object.keys(labels).length) return this.draw();
    this.history.push({ at: this.at, before });
    if (movesOn) this.move(this.at + (this.ticked.size ? 0 : 1));
    this.take({ labels, confirmed, shown });
  }

  pick(id) {
    const rows = this.chosen;
    if (!this.data.several) return this.give(() => [id]);
    const isOn = rows.every((row) => this.switchedOn(row).includes(id));
    const switched = (row) => [
      ...this.switchedOn(row).filter((each) => each !== id),
      ...(isOn ? [] : [id]),
    ];
    if (this.ticked.size) {
      return this.give((row) => (switched(row).length ? switched(row) : null), { movesOn: false });
    }
    // Switching a class on and off again leaves no label, and only 0 says that no class applies.
    const [row] = rows,
      classes = switched(row);
    const first = this.draft?.first ?? { classes: this.switchedOn(row), by_hand: row.by_hand };
    const isAsFirst = !first.by_hand && same(classes, first.classes);
    this.draft = { classes, first };
    if (this.data.checking) return this.draw();
    this.give(() => (classes.length && !isAsFirst ? classes : null), { movesOn: false });
  }

  undo() {
    const last = this.history.pop();
    this.go(last?.at ?? this.at, { undo: true, shown: last?.before });
  }

  // Each command has a title, a key, whether it can be used now, and its work.

  commands() {
    const { checking, several, editable } = this.data,
      rows = this.chosen;
    const can = editable && rows.length > 0,
      on = (row) => this.switchedOn(row);
    const canUndo = editable && (this.history.length > 0 || this.data.can_undo);
    const hasAny = can && rows.some((row) => on(row).length);
    const save = [
      "Save and go on",
      "Enter",
      hasAny,
      () => this.give((row) => (on(row).length ? on(row) : undefined)),
    ];
    const none = [
      checking ? "None of these" : "No class applies",
      "0",
      can,
      () => this.give(() => []),
    ];
    if (checking)
      return [...(several ? [save] : []), none, ["Back", "U", canUndo, () => this.undo()]];
    const guess = (row) => (row.guess.length ? row.guess : undefined);
    const why = () => this.take({ explain: this.data.is_explained ? null : rows[0].id });
    return [
      ["Previous", "P", this.at > 0, () => this.go(this.at - 1)],
      ["Next", "N", this.at < this.data.total - 1, () => this.go(this.at + 1)],
      ...(several ? [save, none] : []),
      ["Accept the guess", "A", can && rows.some(guess), () => this.give(guess)],
      [
        "Mark as right",
        "M",
        can && rows.every((row) => row.label),
        () => this.give((row) => row.classes, { confirmed: true }),
      ],
      ["Take my label off", "X", can && rows.some((row) => row.by_hand), () => this.takeOff()],
      ["Undo", "U", canUndo, () => this.undo()],
      ...(this.data.explains
        ? [[this.data.is_explained ? "Back to the table" : "Why?", "W", rows.length === 1, why]]
        : []),
    ];
  }

  takeOff() {
    this.draft = null;
    this.give(() => null, { movesOn: false });
  }

  classCommands() {
    const can = this.data.editable && this.chosen.length > 0;
    return this.data.classes.map((each) => {
      const isOn =
        this.chosen.length > 0 &&
        this.chosen.every((row) => this.switchedOn(row).includes(each.id));
      return [
        each.name,
        each.key < 10 ? String(each.key) : "",
        can,
        () => this.pick(each.id),
        isOn,
      ];
    });
  }

  press(event) {
    const target = event.composedPath()[0];
    const isTyping = target.matches?.(
      "input:not([type=checkbox], [type=radio]), textarea, canvas, [contenteditable]",
    );
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!this.card.isConnected || document.querySelector("[role=dialog]")) return;
    if (event.key === "Enter" && target.matches?.(":focus-visible:is(a, button, summary)")) return;
    const commands = [...this.classCommands(), ...this.commands()];
    const [, key, can, work] =
      commands.find(([, key]) => key.toLowerCase() === event.key.toLowerCase()) ?? [];
    if (!key) return;
    event.preventDefault();
    // Neither a held key, nor one for a text that is scrolled away, labels anything unseen.
    if (!this.isInSight) this.card.scrollIntoView({ block: "center" });
    else if (can && (!event.repeat || "PN".includes(key))) work();
  }

  // Drawing

  draw() {
    const rows = this.chosen,
      [row] = rows,
      isOne = rows.length === 1;
    const part = (name) => this.root.querySelector(name);
    part(".about").textContent = this.about();
    let text = isOne ? row.text : `${rows.length} texts are ticked.`;
    if (!row) text = this.at < this.data.total ? "Loading…" : "There is nothing more to check.";
    if (part(".text").textContent !== text) part(".text").textContent = text;
    if (this.drawnRow !== row?.id) part(".text").scrollTop = 0;
    this.drawnRow = row?.id;
    if (this.sized !== this.data.list || !part(".text").style.height) {
      this.sized = this.data.list; // one height for a whole list, so that the buttons stay put
      const longest = Math.max(
        ...this.data.rows.map((each) => each.text.length + 60 * each.text.split("\n").length),
      );
      part(".text").style.height =
        `${Math.min(16, 1.6 * Math.ceil(longest / (this.card.clientWidth / 8.5 || 100)))}rem`;
    }
    part(".evidence").hidden = !(isOne && row.evidence);
    const link =
      isOne && row.link
        ? [element("a", { href: row.link, target: "_blank", rel: "noreferrer" }, "Open")]
        : [];
    part(".evidence").replaceChildren(`${row?.evidence} `, ...link);
    this.drawClasses(part);
    this.drawButtons(part(".moves"), this.commands());
    const isListed = !(this.data.checking || this.data.is_explained); // the reasons take its place
    part(".listing").hidden = part(".paging").hidden = !isListed;
    if (isListed) this.drawListing(part);
  }

  about() {
    const rows = this.chosen,
      [row] = rows,
      saving = this.steps.some((step) => step.labels) ? ["Saving…"] : [];
    if (this.data.checking) {
      const checked = this.data.checked + this.at;
      return [`${checked} ${checked === 1 ? "row" : "rows"} checked`, ...saving].join(" · ");
    }
    if (rows.length !== 1) return row ? "What you choose below applies to all of them." : "";
    const number = this.data.start + this.data.rows.findIndex((each) => each.id === row.id) + 1;
    const guess = `${row.guessed} (${percent(row.confidence)})`;
    return [
      `${number.toLocaleString("en")} of ${this.data.total.toLocaleString("en")}`,
      row.label ? `Labelled ${row.label} by ${row.by}` : "No label yet",
      row.answered_by && `Asked for a second opinion, ${row.answered_by} says ${row.guessed}`,
      row.guessed &&
        !row.answered_by &&
        (row.unsure ? `The model is unsure, and guesses ${guess}` : `The model says ${guess}`),
      row.is_test && "Kept for testing",
      row.label && number === this.data.total && number > 1 && "That was the last one here.",
      ...saving,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  drawClasses(part) {
    const isMany = this.data.classes.length > MOST_BUTTONS,
      typed = part(".typed");
    this.drawButtons(
      part(".classes"),
      this.classCommands().filter(([, key, , , isOn]) => !isMany || key || isOn),
    );
    typed.hidden = !isMany;
    typed.disabled = !this.data.editable;
    const names = this.data.classes.map((each) => each.name).sort(),
      list = part("datalist");
    if (
      isMany &&
      !same(
        [...list.options].map((option) => option.value),
        names,
      )
    ) {
      list.replaceChildren(...names.map((value) => element("option", { value })));
    }
    typed.onchange = typed.onkeydown = (event) => {
      if (event.type === "keydown" && event.key !== "Enter") return;
      const wanted = typed.value.trim().toLowerCase();
      const holding = this.data.classes.filter(
        (each) => wanted && each.name.toLowerCase().includes(wanted),
      );
      const found =
        holding.find((each) => each.name.toLowerCase() === wanted) ??
        (event.key && holding.length === 1 && holding[0]);
      if (!found) return;
      typed.value = "";
      this.pick(found.id);
    };
  }

  // Buttons are kept and changed, since one that is replaced in mid-click would lose that click.
  drawButtons(holder, commands) {
    while (holder.children.length > commands.length) holder.lastChild.remove();
    commands.forEach(([title, key, can, work, isOn], place) => {
      const button =
        holder.children[place] ?? holder.appendChild(element("button", { type: "button" }));
      if (button.textContent !== title + key) {
        button.replaceChildren(title, element("kbd", { ariaHidden: "true", hidden: !key }, key));
      }
      button.disabled = !can;
      button.ariaPressed = isOn === undefined ? null : String(isOn);
      button.onclick = (event) => event.detail < 2 && work(); // the rest of a double click does nothing
    });
  }

  drawListing(part) {
    const { start, total, order, descending } = this.data,
      listing = part(".listing");
    const rows = this.data.rows.map((row) => this.withSteps(row)),
      end = start + rows.length;
    const state = JSON.stringify([start, order, descending, [...this.ticked.keys()], rows]);
    if (listing.state !== state) {
      listing.state = state;
      const heads = Object.entries(COLUMNS).map(([name, title]) => {
        if (order === null) return element("th", {}, title);
        const sort = () => this.take({ order: name, descending: name === order && !descending });
        const ariaSort = name === order ? (descending ? "descending" : "ascending") : null;
        return element(
          "th",
          { ariaSort },
          element("button", { type: "button", onclick: sort }, title),
        );
      });
      part("thead").replaceChildren(
        element("tr", {}, element("th", {}, this.tick(rows, "Tick all")), ...heads),
      );
      part("tbody").replaceChildren(...rows.map((row, place) => this.tableRow(row, start + place)));
    }
    [...part("tbody").children].forEach(
      (line, place) => (line.ariaCurrent = String(start + place === this.at)),
    );
    const current = part("tbody").children[this.at - start],
      followed = `${this.data.list} ${start} ${this.at}`;
    if (current && listing.followed !== followed) {
      listing.followed = followed;
      const top = current.offsetTop - 2 * current.offsetHeight,
        bottom = current.offsetTop + 3 * current.offsetHeight;
      listing.scrollTop = Math.min(top, Math.max(listing.scrollTop, bottom - listing.clientHeight));
    }
    const span = `Rows ${(start + 1).toLocaleString("en")} to ${end.toLocaleString("en")} of ${total.toLocaleString("en")}.`;
    const buttons =
      part(".paging").querySelector(".classes") ?? element("span", { className: "classes" });
    const hint = part(".paging").firstChild ?? element("span");
    hint.textContent = `${span} Click a text to open it, or tick several to label them together.`;
    if (!buttons.isConnected) part(".paging").append(hint, buttons);
    const turns = [
      ["Earlier rows", "", start > 0, () => this.go(start - 1)],
      ["Later rows", "", end < total, () => this.go(end)],
    ];
    this.drawButtons(buttons, rows.length < total ? turns : []);
  }

  tick(rows, ariaLabel) {
    const checked = rows.every((row) => this.ticked.has(row.id));
    const onclick = (event) => {
      event.stopPropagation();
      rows.forEach((row) => (checked ? this.ticked.delete(row.id) : this.ticked.set(row.id, row)));
      this.draw();
    };
    return element("input", { type: "checkbox", checked, onclick, ariaLabel, tabIndex: -1 });
  }

  tableRow(row, at) {
    const prediction = row.unsure ? this.data.unsure : row.guessed;
    const cells = [
      this.tick([row], "Tick"),
      row.text.slice(0, 200),
      row.label,
      row.by,
      prediction,
      row.answered_by || percent(row.confidence),
    ];
    return element(
      "tr",
      { onclick: () => this.go(at) },
      ...cells.map((cell) => element("td", {}, cell)),
    );
  }
}

// Streamlit may mount the component afresh at any time, so its state is kept for the page's visit.
export default function ({ data, parentElement, setStateValue }) {
  if (window.webstLabeller?.data.visit !== data.visit) window.webstLabeller = new Labeller();
  const labeller = window.webstLabeller;
  labeller.receive(data, parentElement, setStateValue);
  if (!window.webstListens) {
    window.webstListens = true;
    document.addEventListener("keydown", (event) => window.webstLabeller.press(event));
    window.addEventListener("beforeunload", (event) => {
      const { steps, root } = window.webstLabeller;
      if (root.isConnected && steps.some((step) => step.labels || step.undo))
        event.preventDefault();
    });
  }
}
