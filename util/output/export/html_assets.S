/* The files of the HTML page, as C strings. */
	.section .rodata
	.globl html_markup, html_style, html_script
html_markup:
	.incbin "util/output/export/html/page.html"
	.byte 0
html_style:
	.incbin "util/output/export/html/page.css"
	.byte 0
html_script:
	.incbin "util/output/export/html/stacks.js"
	.incbin "util/output/export/html/flame.js"
	.incbin "util/output/export/html/table.js"
	.incbin "util/output/export/html/page.js"
	.byte 0

	.section .note.GNU-stack, "", %progbits
