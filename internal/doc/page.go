package doc

import (
	"strings"
	"unicode/utf8"
)

// Pages cuts UTF-8 text into pages of at most size bytes, between lines unless
// one line fills a page. There is always at least one.
func Pages(text string, size int) (pages []string) {
	for len(text) > size {
		end := strings.LastIndexByte(text[:size], '\n') + 1
		if end == 0 {
			for end = size; !utf8.RuneStart(text[end]); {
				end--
			}
		}
		pages, text = append(pages, text[:end]), text[end:]
	}
	return append(pages, text)
}
