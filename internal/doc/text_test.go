package doc

import (
	"errors"
	"testing"
)

func TestEveryEncodingComesBackByteForByte(t *testing.T) {
	for data, want := range map[string]Encoding{
		"é\r\n":                    UTF8,
		"\xef\xbb\xbfé":            UTF8BOM,
		"\xff\xfe\xe9\x00":         UTF16LE,
		"\xfe\xff\x00\xe9":         UTF16BE,
		"\x93\xe9\x94":             Windows1252,
		"\x81\x8d\x8f\x90\x9d\xe9": Windows1252, // bytes that only other code pages use
	} {
		text, enc, err := Decode([]byte(data))
		if err != nil || enc != want {
			t.Fatalf("%q: got %s, %v", data, enc, err)
		}
		if back, err := enc.Encode(text); err != nil || string(back) != data {
			t.Errorf("%q came back as %q, %v", data, back, err)
		}
	}
}

func TestBinaryIsNotText(t *testing.T) {
	if _, _, err := Decode([]byte("a\x00b")); !errors.Is(err, ErrBinary) {
		t.Errorf("got %v", err)
	}
}

func TestTitleSkipsFrontMatterAndFences(t *testing.T) {
	if got := Title("---\r\n# no\r\n---\r\n```\r\n# nor\r\n```\r\n# Yes\r\n"); got != "Yes" {
		t.Errorf("got %q", got)
	}
}

func TestNothingInAFenceClosesIt(t *testing.T) {
	if got := Fence("```\n"); got != "````\n```\n````" {
		t.Errorf("got %q", got)
	}
}

func TestChangedGivesWholeWords(t *testing.T) {
	if was, now := (Edit{Before: "call dispatch() now", After: "call dispose() now"}).Changed(); was != "dispatch()" || now != "dispose()" {
		t.Errorf("got %q, %q", was, now)
	}
}

func TestBlanksAtTheEndsOfLinesNeedNotBeQuotedAndAreKept(t *testing.T) {
	p, _, err := Propose("one  \r\ntwo\t\r\nthree \r\n").Replace("E1", "one\ntwo\nthree", "one\ntwo\n3")
	if want := "one  \r\ntwo\t\r\n3 \r\n"; err != nil || p.Text() != want {
		t.Errorf("got %q, %v; want %q", p.Text(), err, want)
	}
}
