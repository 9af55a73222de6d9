// A table that sorts by any column, and makes only the rows that are asked for.

const ROWS_AT_ONCE = 100;

class TableView {
	filter = () => true;

	// A column is {title, value(row), text(row)}; one with `text` holds numbers.
	constructor(table, more, columns, onPick) {
		Object.assign(this, { table, more, columns, onPick });
		for (const column of columns) {
			const button = document.createElement("button");

			column.heading = table.tHead.rows[0].appendChild(document.createElement("th"));
			column.heading.className = column.text ? "number" : "";
			column.heading.append(button);
			button.textContent = column.title;
			button.onclick = () => {
				this.descending = column === this.sortedBy ? !this.descending : !!column.text;
				this.sortedBy = column;
				this.show(this.rows);
			};
		}
		more.onclick = () => this.extend();
	}

	show(rows) {
		const { sortedBy, descending } = this;

		this.rows = rows;
		this.wanted = rows.filter(this.filter);
		if (sortedBy)
			this.wanted.sort((a, b) => {
				const [first, second] = [sortedBy.value(a), sortedBy.value(b)];
				return (first < second ? -1 : +(first > second)) * (descending ? -1 : 1);
			});
		for (const column of this.columns)
			column.heading.ariaSort = column !== sortedBy ? null : descending ? "descending" : "ascending";
		this.table.tBodies[0].replaceChildren();
		this.extend();
	}

	extend() {
		const body = this.table.tBodies[0], made = body.rows.length;

		for (const row of this.wanted.slice(made, made + ROWS_AT_ONCE)) {
			const line = body.insertRow();

			line.className = row.verdict?.replace(" ", "-") ?? "";
			line.onclick = () => this.onPick(row);
			for (const column of this.columns) {
				const cell = line.insertCell();

				cell.className = column.heading.className;
				cell.textContent = (column.text ?? column.value)(row);
			}
		}
		const left = this.wanted.length - body.rows.length;
		this.more.hidden = !left;
		this.more.textContent = `Show more (${left} left)`;
	}
}
