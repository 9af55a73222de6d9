// The flame graph. A box is split into its children only once they could be seen.

const ROW_HEIGHT = 18;
const LEAST_WIDTH = 0.5;
const LEAST_NAMED_WIDTH = 24;

// Each node is a range of `order`, which splitting sorts by the next box on each stack's way.
class FlameTree {
	constructor(stacks, ids, inverted) {
		this.stacks = stacks;
		this.inverted = inverted;
		this.order = ids.slice();
		this.spare = new Int32Array(ids.length);
		this.nextBoxes = new Int32Array(ids.length);
		this.cursors = (inverted ? stacks.leaf : stacks.root).slice();
		this.childOfBox = new Array(stacks.boxes.length);
		this.root = this.createNode(null, NONE);
		this.root.end = ids.length;
		for (const id of ids)
			this.charge(this.root, id);
	}

	createNode(parent, box) {
		return { parent, box, depth: parent ? parent.depth + 1 : 0, start: 0, end: 0,
			costs: [0, 0], variance: 0, children: null };
	}

	charge(node, id) {
		node.costs[this.stacks.side[id]] += this.stacks.cost[id];
		node.variance += this.stacks.variance[id];
	}

	// Moves a stack one box on, and returns that box; NONE where the stack ends.
	advance(id, depth) {
		const { stacks, cursors } = this, node = cursors[id];

		if (this.inverted && stacks.codeKeys.length) {
			if (stacks.parent[node] !== NONE)
				cursors[id] = stacks.parent[node];
			return stacks.frame[node];
		}
		const context = stacks.contextBoxes[stacks.context[id]];
		if (depth < context.length)
			return context[this.inverted ? context.length - 1 - depth : depth];
		if (node === stacks.leaf[id])
			return NONE;
		cursors[id] = stacks.childToward(node, stacks.leaf[id]);
		return stacks.frame[cursors[id]];
	}

	childrenOf(node) {
		if (node.children)
			return node.children;

		const { order, spare, nextBoxes, childOfBox } = this, children = [];
		for (let at = node.start; at < node.end; at++) {
			const box = nextBoxes[at] = this.advance(order[at], node.depth);

			if (box === NONE)
				continue;
			if (childOfBox[box]?.parent !== node)
				children.push(childOfBox[box] = this.createNode(node, box));
			childOfBox[box].end++;
			this.charge(childOfBox[box], order[at]);
		}
		let start = node.start;
		for (const child of children) {
			const count = child.end;

			child.start = child.end = start;
			start += count;
		}
		for (let at = node.start; at < node.end; at++)
			if (nextBoxes[at] !== NONE)
				spare[childOfBox[nextBoxes[at]].end++] = order[at];
		order.set(spare.subarray(node.start, start), node.start);
		return node.children = children.sort(
			(a, b) => b.costs[OLD] + b.costs[NEW] - a.costs[OLD] - a.costs[NEW]);
	}
}

class FlameView {
	side = NEW;
	drawn = []; // by depth: {node, x, width}

	// `looks` has nameOf(node), colourOf(node), onPoint(node or null) and onZoom().
	constructor(frame, looks) {
		this.frame = frame;
		this.canvas = frame.querySelector("canvas");
		this.looks = looks;
		this.canvas.onmousemove = event => looks.onPoint(this.nodeAt(event));
		this.canvas.onmouseleave = () => looks.onPoint(null);
		this.canvas.onclick = event => this.zoom(this.nodeAt(event) ?? this.focus);
		frame.onscroll = window.onresize = () => this.draw();
	}

	show(tree) {
		this.tree = tree;
		this.frame.scrollTop = 0;
		this.zoom(tree.root);
	}

	zoom(node) {
		this.focus = node;
		this.draw();
		this.looks.onZoom();
	}

	nodeAt(event) {
		const { left, top } = this.canvas.getBoundingClientRect(), x = event.clientX - left;
		const depth = Math.floor((event.clientY - top + this.frame.scrollTop) / ROW_HEIGHT);

		return this.drawn[depth]?.find(box => box.x <= x && x < box.x + box.width)?.node ?? null;
	}

	// Rows below `limit` are left for when they are scrolled to.
	layOut(width, limit) {
		const scale = width / this.focus.costs[this.side];

		this.drawn = [];
		for (let node = this.focus; node; node = node.parent)
			this.drawn[node.depth] = [{ node, x: 0, width }];
		while (this.drawn.length < limit) {
			const row = [];

			for (let { node, x } of this.drawn.at(-1)) {
				for (const child of this.tree.childrenOf(node)) {
					const childWidth = child.costs[this.side] * scale;

					if (childWidth >= LEAST_WIDTH)
						row.push({ node: child, x, width: childWidth });
					x += childWidth;
				}
			}
			if (!row.length)
				break;
			this.drawn.push(row);
		}
	}

	draw() {
		const { canvas, frame } = this, width = frame.clientWidth, ratio = devicePixelRatio;

		this.layOut(width, (frame.scrollTop + innerHeight) / ROW_HEIGHT);
		canvas.parentNode.style.height = `${this.drawn.length * ROW_HEIGHT}px`;

		const height = Math.min(frame.clientHeight, this.drawn.length * ROW_HEIGHT);
		canvas.style.width = `${width}px`;
		canvas.style.height = `${height}px`;
		canvas.width = width * ratio;
		canvas.height = height * ratio;

		const pen = canvas.getContext("2d"), top = frame.scrollTop;
		pen.scale(ratio, ratio);
		pen.font = "12px system-ui, sans-serif";
		pen.textBaseline = "middle";
		this.drawn.forEach((row, depth) => {
			const y = depth * ROW_HEIGHT - top;

			if (y > -ROW_HEIGHT && y < height)
				row.forEach(box => this.drawBox(pen, box, y));
		});
	}

	drawBox(pen, { node, x, width }, y) {
		pen.globalAlpha = node.depth < this.focus.depth ? 0.55 : 1;
		pen.fillStyle = this.looks.colourOf(node);
		pen.fillRect(x, y, width > 3 ? width - 1 : width, ROW_HEIGHT - 1);
		if (width < LEAST_NAMED_WIDTH)
			return;

		const name = this.looks.nameOf(node), room = width - 8;
		let length = Math.min(name.length, Math.floor(room / 3));
		const cut = () => length < name.length ? `${name.slice(0, length)}\u2026` : name;
		for (let taken; length > 0 && (taken = pen.measureText(cut()).width) > room;)
			length = Math.min(length - 1, Math.floor(length * room / taken));
		pen.fillStyle = "#111";
		pen.fillText(cut(), x + 4, y + ROW_HEIGHT / 2);
	}
}
