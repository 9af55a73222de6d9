// The stacks of all runs in flat arrays, and the sums that the views take of them.
"use strict";

const NONE = -1;
const OLD = 0, NEW = 1;
// The members of an entry in a run's `stacks`.
const EVENT = 0, CONTEXT = 1, THREAD = 2, NODE = 3, SAMPLES = 4, PERIOD = 5, STACK_SIZE = 6;

// Gives equal lists of values one id.
class Labels {
	ids = new Map();
	values = [];

	add(values) {
		const key = values.join("\0");
		if (!this.ids.has(key))
			this.ids.set(key, this.values.push(values) - 1);
		return this.ids.get(key);
	}
}

const NUMBER_BASE = 32;
const DIGIT_VALUES = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach(
	(digit, value) => DIGIT_VALUES[digit.charCodeAt(0)] = value);

// Undoes add_number() of html.c. The room that is not needed is never touched, and costs nothing.
function unpackNumbers(text, ArrayType) {
	const numbers = new ArrayType(text.length);
	let count = 0;

	for (let at = 0, number = 0, scale = 1; at < text.length; at++) {
		const digit = DIGIT_VALUES[text.charCodeAt(at)];

		number += digit % NUMBER_BASE * scale;
		scale *= NUMBER_BASE;
		if (digit < NUMBER_BASE) {
			numbers[count++] = number;
			number = 0;
			scale = 1;
		}
	}
	return numbers.subarray(0, count);
}

const unpackRun = run => ({
	...run, nodes: unpackNumbers(run.nodes, Int32Array), stacks: unpackNumbers(run.stacks, Float64Array),
});

// A saved report has no stacks, so its keys nest in their place.
function runsFromRows(diff) {
	return [OLD, NEW].map(side => {
		const run = { side, code_keys: ["value"], context_keys: [], events: [], frames: [],
			contexts: [[]], threads: [], nodes: [0, 0], stacks: [] };
		diff.events.forEach(({ name, unit, rows }, event) => {
			run.events.push({ name, unit, counts: name });
			for (const row of rows) {
				diff.keys.forEach((key, depth) => run.nodes.push(
					depth ? 1 : run.nodes.length / 2, run.frames.push([row.key[key]]) - 1));
				run.stacks.push(event, 0, 0, run.nodes.length / 2 - 1,
					row.verdict === "within noise" ? 1 : Infinity, side ? row.new : row.old);
			}
		});
		return run;
	});
}

class Stacks {
	frames = new Labels();
	contexts = new Labels();
	threads = new Labels();
	events = new Labels();
	eventFacts = [];

	constructor(runs, renamed) {
		const nodes = runs.reduce((sum, run) => sum + run.nodes.length / 2, 0);
		const stacks = runs.reduce((sum, run) => sum + run.stacks.length / STACK_SIZE, 0);

		this.codeKeys = runs[0].code_keys;
		this.contextKeys = runs[0].context_keys;
		this.nodeCount = this.count = 0;
		for (const name of ["parent", "frame"])
			this[name] = new Int32Array(nodes);
		for (const name of ["event", "context", "thread", "root", "leaf", "side"])
			this[name] = new Int32Array(stacks);
		for (const name of ["cost", "samples", "variance"])
			this[name] = new Float64Array(stacks);
		for (const run of runs)
			this.addRun(run, runs.filter(other => other.side === run.side).length, renamed);
		this.indexChildren();
		this.nameFrames();
	}

	// Costs are means over the runs of a side.
	addRun(run, runsOnSide, renamed) {
		const rename = (key, value) =>
			renamed.reduce((name, entry) => entry.key === key && entry.old === name ? entry.new : name, value);
		const intern = (labels, keys, lists) =>
			lists.map(values => labels.add(values.map((value, i) => rename(keys[i], value))));
		const frames = intern(this.frames, run.code_keys, run.frames);
		const contexts = intern(this.contexts, run.context_keys, run.contexts);
		const threads = intern(this.threads, ["comm"], run.threads);
		const events = run.events.map(event => this.events.add([event.counts]));
		const root = this.nodeCount;

		run.events.forEach((event, i) => this.eventFacts[events[i]] ??= event);
		for (let at = 0; at < run.nodes.length; at += 2, this.nodeCount++) {
			this.parent[this.nodeCount] = at ? this.nodeCount - run.nodes[at] : NONE;
			this.frame[this.nodeCount] = at ? frames[run.nodes[at + 1]] : NONE;
		}
		for (let at = 0, entry = run.stacks; at < entry.length; at += STACK_SIZE) {
			const id = this.count++, cost = entry[at + PERIOD] / runsOnSide;

			this.event[id] = events[entry[at + EVENT]];
			this.context[id] = contexts[entry[at + CONTEXT]];
			this.thread[id] = threads[entry[at + THREAD]] ?? NONE;
			this.root[id] = root;
			this.leaf[id] = root + entry[at + NODE];
			this.side[id] = run.side;
			this.cost[id] = cost;
			this.samples[id] = entry[at + SAMPLES];
			this.variance[id] = cost * cost / (entry[at + SAMPLES] || 1);
		}
	}

	indexChildren() {
		const starts = this.childStarts = new Int32Array(this.nodeCount + 1);

		this.children = new Int32Array(this.nodeCount);
		for (let node = 0; node < this.nodeCount; node++)
			if (this.parent[node] !== NONE)
				starts[this.parent[node]]++;
		for (let node = 0; node < this.nodeCount; node++)
			starts[node + 1] += starts[node];
		for (let node = this.nodeCount; node--;)
			if (this.parent[node] !== NONE)
				this.children[--starts[this.parent[node]]] = node;
	}

	// Boxes of the flame graph have the ids of frames, and after those of each context's values.
	nameFrames() {
		const values = new Labels(), first = this.frames.values.length;

		this.contextBoxes = this.contexts.values.map(
			context => context.map(value => first + values.add([value])));
		this.boxes = this.frames.values.map(frame => this.boxOf(frame))
			.concat(values.values.map(([name]) => ({ name, place: "", isContext: true })));
	}

	boxOf(frame) {
		const dso = this.codeKeys.length > 1 ? this.codeKeys.indexOf("dso") : NONE;

		return { name: frame.filter((_, i) => i !== dso).join(" "), place: frame[dso] ?? "" };
	}

	// Nodes are in preorder, so the child on the way to a leaf is the last that is not after it.
	childToward(node, leaf) {
		let low = this.childStarts[node], high = this.childStarts[node + 1];

		while (high - low > 1) {
			const middle = (low + high) >> 1;
			if (this.children[middle] <= leaf)
				low = middle;
			else
				high = middle;
		}
		return this.children[low];
	}

	select(event, thread) {
		const ids = new Int32Array(this.count);
		let count = 0;

		for (let id = 0; id < this.count; id++)
			if (this.event[id] === event && (thread === NONE || this.thread[id] === thread))
				ids[count++] = id;
		return ids.subarray(0, count);
	}

	// The cost on one side of the stacks that have any of the boxes.
	costThrough(ids, side, isMatch) {
		const below = new Uint8Array(this.nodeCount);
		const contexts = this.contextBoxes.map(boxes => boxes.some(box => isMatch[box]));
		let cost = 0;

		for (let node = 0; node < this.nodeCount; node++)
			if (this.parent[node] !== NONE)
				below[node] = below[this.parent[node]] | isMatch[this.frame[node]];
		for (const id of ids)
			if (this.side[id] === side && (below[this.leaf[id]] || contexts[this.context[id]]))
				cost += this.cost[id];
		return cost;
	}

	// A row for each frame in each context. The stacks of one context must be adjacent.
	rows(ids) {
		const { parent, frame: frames } = this, rows = [];
		// The last slot is for stacks without any frame.
		const bare = this.frames.values.length;
		const rowOf = new Int32Array(bare + 1).fill(NONE), lastStack = rowOf.slice();
		let context = NONE, firstRow = 0;

		const rowFor = frame => {
			if (rowOf[frame] < firstRow)
				rowOf[frame] = rows.push({ self: 0, total: 0, samples: 0, values:
					this.contexts.values[context].concat(this.frames.values[frame] ?? []) }) - 1;
			return rows[rowOf[frame]];
		};
		for (const id of ids) {
			const cost = this.cost[id], leaf = this.leaf[id];

			if (this.context[id] !== context) {
				context = this.context[id];
				firstRow = rows.length;
			}
			const own = rowFor(frames[leaf] === NONE ? bare : frames[leaf]);
			own.self += cost;
			own.samples += this.samples[id];
			if (frames[leaf] === NONE)
				own.total += cost;
			for (let node = leaf; parent[node] !== NONE; node = parent[node]) {
				// Recursion counts once.
				if (lastStack[frames[node]] !== id)
					rowFor(frames[node]).total += cost;
				lastStack[frames[node]] = id;
			}
		}
		return rows;
	}
}
