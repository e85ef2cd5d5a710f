package tui

import (
	"slices"
	"strings"

	gfm "github.com/yuin/goldmark/extension/ast"
)

// narrowest is the least width to which a table's column is squeezed.
const narrowest = 10

var divider = faint.of(" │ ")

// table wraps cells until the table fits. If it cannot, each row becomes a list of its cells.
func (t *typesetter) table(n *gfm.Table) {
	var rows [][][]span
	widths := make([]int, len(n.Alignments))
	for r, s := n.FirstChild(), bold; r != nil; r, s = r.NextSibling(), plain {
		row := make([][]span, len(widths))
		for i, c := 0, r.FirstChild(); c != nil && i < len(row); i, c = i+1, c.NextSibling() {
			row[i] = t.inline(c, s)
			widths[i] = max(widths[i], min(widthOf(row[i]...), t.room()))
		}
		rows = append(rows, row)
	}
	excess := (len(widths)-1)*widthOf(divider) - t.room()
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0 && slices.Max(widths) > narrowest; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	if excess > 0 && len(rows) > 1 {
		t.records(rows[0], rows[1:])
		return
	}
	var rules []string
	for _, w := range widths {
		rules = append(rules, strings.Repeat("─", w))
	}
	ruled := true // under the head, and under every row once one has wrapped
	for i, row := range rows {
		if i > 0 && ruled {
			t.put(faint.of(strings.Join(rules, "─┼─")))
		}
		ruled = t.row(row, widths) > 1 || i == 0 || i > 1 && ruled
	}
}

// row returns how many lines it took.
func (t *typesetter) row(cells [][]span, widths []int) (height int) {
	folded := make([][][]span, len(cells))
	for i, cell := range cells {
		folded[i] = fold(cell, widths[i])
		height = max(height, len(folded[i]))
	}
	for y := range height {
		var line []span
		for i, lines := range folded {
			var cell []span
			if y < len(lines) {
				cell = lines[y]
			}
			line = slices.Concat(line, cell, []span{blank(widths[i] - widthOf(cell...)), divider})
		}
		t.put(line[:len(line)-2]...)
	}
	return height
}

func (t *typesetter) records(head [][]span, rows [][][]span) {
	for r, row := range rows {
		if r > 0 {
			t.put()
		}
		for i, cell := range row {
			t.put(slices.Concat(head[i], []span{plain.of(": ")}, cell)...)
		}
	}
}
