// Appended to a page by html.bats, with the steps of a test, to use it as a person would.

const ROW = 18;
const results = [];
const byId = id => document.getElementById(id);
const log = text => results.push(text);

// At a fraction of the flame graph's width, in one of its rows.
function mouse(type, across, row) {
	const canvas = document.querySelector("canvas"), { left, top, width } = canvas.getBoundingClientRect();

	canvas.dispatchEvent(new MouseEvent(type, { clientX: left + across * width, clientY: top + (row + 0.5) * ROW }));
}

function point(across, row) {
	mouse("mousemove", across, row);
	log(byId("details").textContent);
}

function tint(across, row) {
	const canvas = document.querySelector("canvas");
	const [red, green, blue] = canvas.getContext("2d").getImageData(across * canvas.width, row * ROW + 1, 1, 1).data;

	log(red === blue ? "grey" : Math.min(red, blue) > green + 50 ? "magenta" : red > blue ? "red" : "blue");
}

function choose(id, start) {
	byId(id).value = [...byId(id).options].find(option => option.text.startsWith(start)).value;
	byId(id).dispatchEvent(new Event("change"));
}

function search(text) {
	byId("search").value = text;
	byId("search").dispatchEvent(new Event("input"));
	log(byId("matched").textContent);
}

function sortBy(title) {
	[...document.querySelectorAll("th button")].find(button => button.textContent === title).click();
}

function table() {
	for (const row of byId("table").tBodies[0].rows)
		log([...row.cells].map(cell => cell.textContent).join("|"));
}

function drive(steps) {
	try {
		steps();
	} catch (error) {
		log(error.stack);
	}
	document.body.textContent = `RESULTS=${encodeURIComponent(results.join("\n"))}=END`;
}
