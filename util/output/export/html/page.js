// Ties the controls to the views. Names only ever go into text nodes and onto the canvas.

const element = id => document.getElementById(id);
// A change of this many standard errors of sampling begins to show as colour.
const NOISE_MARGIN = 2;

function formatCost(cost, unit) {
	const suffixes = unit === "nanoseconds" ? [" ns", " \u00b5s", " ms", " s"] : ["", " K", " M", " G", " T"];
	let index = 0;

	for (; cost >= 1000 && index + 1 < suffixes.length; index++)
		cost /= 1000;
	return cost ? cost.toFixed(index || cost % 1 ? 2 : 0) + suffixes[index] : "0";
}

const formatShare = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(2)}%`;
const formatChange = percent => Number.isFinite(percent) ? `${percent < 0 ? "" : "+"}${percent.toFixed(1)}%` : "+\u221e";

function hashOf(text) {
	let hash = 0;

	for (let i = 0; i < text.length; i++)
		hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1);
	return (hash >>> 8) / (1 << 24);
}

function colourOfBox(box) {
	if (!box || box.isContext)
		return "#cfd4dc";

	const hue = box.place.startsWith("[kernel") ? 165 : box.place.startsWith("[JIT") ? 85 : 8 + 40 * hashOf(box.place);
	return `hsl(${hue + 10 * hashOf(box.name)} ${hue > 60 ? 48 : 88}% ${64 + 12 * hashOf(box.name)}%)`;
}

// At full strength from twice, or half, the old cost.
function colourOfChange({ costs: [before, after], variance }) {
	const sure = Math.max(0, Math.abs(after - before) - NOISE_MARGIN * Math.sqrt(variance));
	const strength = Math.sqrt(Math.min(1, 2 * sure / Math.max(before, after))) || 0;
	const target = after > before ? [240, 100, 91] : [91, 155, 240];

	return `rgb(${target.map(part => Math.round(220 + (part - 220) * strength))})`;
}

function patternOf(text) {
	try {
		return new RegExp(text);
	} catch {
		return new RegExp(literally(text));
	}
}

const literally = text => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

class Page {
	constructor({ title, titles, notes, shows_samples: showsSamples, runs, diff }) {
		Object.assign(this, { titles, showsSamples, diff });
		this.stacks = new Stacks(runs.length ? runs.map(unpackRun) : runsFromRows(diff), diff?.renamed ?? []);
		this.flame = new FlameView(element("flame"), {
			nameOf: node => this.stacks.boxes[node.box]?.name ?? "all",
			colourOf: node => this.isMatch[node.box] ? "#e879f9"
				: diff ? colourOfChange(node) : colourOfBox(this.stacks.boxes[node.box]),
			onPoint: node => this.describe(node ?? this.flame.focus),
			onZoom: () => {
				element("reset").disabled = !this.flame.focus.parent;
				this.describe(this.flame.focus);
			},
		});
		this.table = new TableView(element("table"), element("more"),
			diff ? this.diffColumns() : this.reportColumns(), row => {
				element("search").value = row.isTotal ? "" : `^${literally(this.nameOf(row))}$`;
				this.search();
			});
		if (!diff)
			Object.assign(this.table, { sortedBy: this.table.columns[1], descending: true });
		this.isMatch = new Uint8Array(this.stacks.boxes.length);
		this.showHeading(title, diff?.notes ?? notes);
		this.wireControls();
		this.chooseEvent();
	}

	// That of its box in the graph.
	nameOf({ values }) {
		const keys = this.diff?.keys ?? [...this.stacks.contextKeys, ...this.stacks.codeKeys];
		const frame = this.stacks.codeKeys.map(key => values[keys.indexOf(key)]);

		return frame.length && !frame.includes(undefined) ? this.stacks.boxOf(frame).name : values.at(-1);
	}

	keyColumns(keys) {
		return keys.map((key, i) => ({ title: this.titles[key] ?? key, value: row => row.values[i] ?? "" }));
	}

	reportColumns() {
		const share = (title, member) => ({
			title, value: row => row[member], text: row => formatShare(row[member], this.whole()),
		});
		const samples = { title: "Samples", value: row => row.samples, text: row => `${row.samples}` };

		return [share("Children", "total"), share("Self", "self"),
			{ title: "Self cost", value: row => row.self, text: row => this.cost(row.self) },
			...this.showsSamples ? [samples] : [],
			...this.keyColumns([...this.stacks.contextKeys, ...this.stacks.codeKeys])];
	}

	diffColumns() {
		const cost = (title, side) => ({ title, value: row => row[side], text: row => this.cost(row[side]) });

		return [cost("Old", "old"), cost("New", "new"),
			{ title: "Difference", value: row => row.new - row.old,
				text: row => (row.new < row.old ? "-" : "+") + this.cost(Math.abs(row.new - row.old)) },
			{ title: "Change", value: row => row.change ?? Infinity,
				text: row => row.presence !== "both" ? row.presence : row.change !== null ? formatChange(row.change) : "?" },
			{ title: "Interval", value: row => row.change_low ?? Infinity,
				text: row => `${formatChange(row.change_low)} to ${formatChange(row.change_high)}` },
			{ title: "Verdict", value: row => row.verdict },
			...this.keyColumns(this.diff.keys)];
	}

	showHeading(title, notes) {
		const { diff } = this, box = element("notes");

		document.title = element("title").textContent = title;
		box.hidden = !notes.length;
		box.querySelector("summary").textContent = `Notes: ${notes[0]}${notes.length > 1 ? " \u2026" : ""}`;
		box.querySelector("pre").textContent = notes.join("\n");
		element("legend").hidden = element("side").parentNode.hidden = !diff;
		if (!diff || diff.fail_above === null)
			return;
		element("outcome").className = diff.failures ? "failed" : "";
		element("outcome").textContent = (diff.failures ? `Failed: ${diff.failures} of ${diff.comparisons} costs`
			: "Passed: nothing") + ` grew by more than ${diff.fail_above}% beyond noise`;
	}

	wireControls() {
		const sampled = new Set(this.stacks.event);

		this.stacks.eventFacts.forEach(({ name }, id) => {
			if (this.diff ? this.diff.events.some(event => event.name === name) : sampled.has(id))
				element("event").add(new Option(name, id));
		});
		element("event").onchange = () => this.chooseEvent();
		element("thread").onchange = () => this.chooseThread();
		element("invert").onchange = () => this.plant();
		element("side").onchange = () => {
			this.flame.side = +element("side").value;
			this.flame.zoom(this.flame.tree.root);
			this.search();
		};
		element("reset").onclick = () => this.flame.zoom(this.flame.tree.root);
		element("search").oninput = () => this.search();
		document.onkeydown = ({ key }) => key === "Escape" ? element("reset").click() : undefined;
	}

	cost(value) {
		return formatCost(value, this.facts?.unit);
	}

	// As in the text, shares are of all samples, even those that a filter or a limit left out.
	whole() {
		const isOfAll = !this.diff && +element("thread").value === NONE;

		return isOfAll ? this.facts?.total : this.flame.tree.root.costs[this.flame.side];
	}

	// Threads are offered with the costliest first.
	chooseEvent() {
		const { stacks } = this, costs = new Map(), choice = element("thread");
		let sum = 0;

		this.event = +element("event").value;
		this.facts = stacks.eventFacts[this.event];
		for (const id of stacks.select(this.event, NONE)) {
			costs.set(stacks.thread[id], (costs.get(stacks.thread[id]) ?? 0) + stacks.cost[id]);
			sum += stacks.cost[id];
		}
		choice.replaceChildren(new Option("all", NONE));
		for (const [thread, cost] of [...costs].sort((a, b) => b[1] - a[1]))
			if (thread !== NONE)
				choice.add(new Option(`${stacks.threads.values[thread]} (${formatShare(cost, this.diff ? sum : this.facts.total)})`, thread));
		choice.disabled = choice.length === 1;
		this.chooseThread();
	}

	chooseThread() {
		const thread = +element("thread").value;

		this.ids = this.stacks.select(this.event, thread);
		this.rows = this.diff ? this.diffRows() : this.stacks.rows(this.ids);
		this.plant();
		element("summary").textContent = this.flame.tree.root.costs.slice(this.diff ? OLD : NEW)
			.map(cost => this.cost(cost)).join(" \u2192 ") + ` of ${this.facts?.name ?? "no event"}`
			+ (this.diff && thread !== NONE ? " in this thread; the table is of all threads" : "");
		this.search();
	}

	diffRows() {
		const { total, rows } = this.diff.events.find(event => event.name === this.facts.name);

		return [{ ...total, isTotal: true, values: ["(total)"] },
			...rows.map(row => ({ ...row, values: this.diff.keys.map(key => row.key[key]) }))];
	}

	plant() {
		this.flame.show(new FlameTree(this.stacks, this.ids, element("invert").checked));
	}

	search() {
		const text = element("search").value, pattern = patternOf(text);

		this.isMatch = Uint8Array.from(this.stacks.boxes,
			box => text !== "" && (pattern.test(box.name) || (box.place !== "" && pattern.test(box.place))));
		element("matched").textContent = text &&
			`Matched: ${formatShare(this.stacks.costThrough(this.ids, this.flame.side, this.isMatch), this.whole())}`;
		this.table.filter = row => !text || row.values.some(value => pattern.test(value))
			|| pattern.test(row.name ??= this.nameOf(row));
		this.table.show(this.rows);
		this.flame.draw();
	}

	describe({ box, costs: [before, after] }) {
		const { name, place } = this.stacks.boxes[box] ?? { name: "all" };
		const change = !before ? "new" : !after ? "gone" : formatChange(100 * (after / before - 1));
		const figures = this.diff ? `${this.cost(before)} \u2192 ${this.cost(after)}, ${change}`
			: `${this.cost(after)}, ${formatShare(after, this.whole())}`;

		element("details").textContent = `${figures}: ${name}${place ? ` in ${place}` : ""}`;
	}
}

new Page(JSON.parse(element("data").textContent));
