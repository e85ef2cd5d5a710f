package doc

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzAFileThatIsReadIsWrittenBackByteForByte(f *testing.F) {
	for _, data := range []string{"plain\r\n", "\xef\xbb\xbfmarked", "\xff\xfea\x00\n\x00", "\xfe\xff\x00a", "na\xefve"} {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, encoding, err := DecodeExactly(data)
		if err != nil {
			return
		}
		if again, err := encoding.Encode(text); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("got %q, %v", again, err)
		}
	})
}

func FuzzEditsCanBeTakenOutAgain(f *testing.F) {
	f.Add("one two\r\nthree’s four\r\n", "two\nthree's", "2\n3", "3 four", "")
	f.Fuzz(func(t *testing.T, text, before, after, before2, after2 string) {
		p, _, err := Propose(text).Replace("E1", before, after)
		if err != nil {
			return
		}
		if q, _, err := p.Replace("E2", before2, after2); err == nil {
			if q, _ = q.Without("E2"); q.Text() != p.Text() {
				t.Fatalf("without E2: %q, want %q", q.Text(), p.Text())
			}
		}
		if p, _ = p.Without("E1"); p.Text() != text {
			t.Fatalf("without E1: %q", p.Text())
		}
	})
}

func FuzzAPassageIsTextOfTheDraft(f *testing.F) {
	f.Add("The shed held jars, wire, a\r\nbroken fan and my uncle’s teeth.", "The shed [...] uncle's teeth")
	f.Fuzz(func(t *testing.T, draft, quote string) {
		if p, err := FindPassage(draft, quote); err == nil && (p.Text == "" || p.Line < 1 || !strings.Contains(LF(draft), p.Text)) {
			t.Fatalf("got %+v", p)
		}
	})
}
