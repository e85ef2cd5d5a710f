package persona

import (
	"slices"
	"strings"
	"testing"
)

func proposed(piece Piece) (panel []Persona) {
	all := Builtin()
	seated, _ := Propose(all, piece)
	for _, pick := range seated {
		panel = append(panel, all[Index(all, pick.Name)])
	}
	return panel
}

func TestAProposedPanelHasFourToSixAndATensionPair(t *testing.T) {
	for _, kind := range []Phrase{"", "essay", "argument", "explainer", "narrative", "newsletter", "tutorial", "sonnet"} {
		for _, audience := range []Phrase{"", "general", "specialist"} {
			for _, stage := range []Phrase{"", "early draft", "near-final"} {
				for _, goals := range []Phrase{"", "tighter logic", "funny, clear, suspense, pace, depth, rigour"} {
					piece := Piece{kind, audience, stage, goals}
					if panel := proposed(piece); len(panel) < 4 || len(panel) > 6 || len(Pairs(panel)) == 0 {
						t.Errorf("%#v gets %v", piece, Names(panel))
					}
				}
			}
		}
	}
}

func TestThePieceDecidesWhoSits(t *testing.T) {
	for _, c := range []struct {
		piece Piece
		name  string
		sits  bool
	}{
		{Piece{Type: "Opinion"}, "asshole", true},
		{Piece{Type: "opinion", Stage: "early draft"}, "asshole", false},
		{Piece{Stage: "early draft", Goals: "test the logic"}, "asshole", true},
		{Piece{Type: "essay", Audience: "specialists"}, "mom", false},
		{Piece{Type: "essay", Audience: "non-specialists"}, "mom", true},
	} {
		if names := Names(proposed(c.piece)); slices.Contains(names, c.name) != c.sits {
			t.Errorf("%#v gets %v", c.piece, names)
		}
	}
}

func TestAStatusFileMayHoldListsAndOtherKeys(t *testing.T) {
	got, err := ParsePiece("piece_type: essay\r\nwords: {now: 900}\r\ngoals:\r\n  - cut\r\n  - warm\r\n")
	if want := (Piece{Type: "essay", Goals: "cut; warm"}); got != want || err != nil {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestAStatusFileMayLeaveThingsOut(t *testing.T) {
	for text, want := range map[string]Piece{
		"": {}, "# later\n": {}, "---\n": {}, "goals:\nstage: 2\n": {Stage: "2"},
		"goals: >\n  cut\n  it\n": {Goals: "cut it"}, "a: &a kids\naudience: *a": {Audience: "kids"},
	} {
		if got, err := ParsePiece(text); got != want || err != nil {
			t.Errorf("%q: got %#v, %v", text, got, err)
		}
	}
}

func TestABrokenStatusFileIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"goals: a: b":                      "line 1: mapping value",
		"stage: x\ngoals: \"open":          "line 2: ",
		"stage: x\ngoals: [a, b\n":         "line 2: ",
		"stage: x\naudience: y\n- stray\n": "line 3: ",
		"stage: x\ngoals:\n\t- a":          "line 3: ",
		"stage: x\nstage: y":               "line 2: mapping key",
		"stage: x\ngoals: {a: b}":          "line 2: expected text",
		"\nstage:early":                    "line 2: ",
	} {
		if _, err := ParsePiece(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestABrokenPersonaIsRefusedWithItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"poet", "---\nlens: x\nlenz: y\n---\nYou.", "line 3: unknown field"},
		{"poet", "---\nsuits: [verse]\n---\nYou.", "no lens"},
		{"poet", "---\nlens: x\n---\n", "nothing follows"},
		{"moderator", "---\nlens: x\n---\nYou.", "reserved"},
		{"a,b", "---\nlens: x\n---\nYou.", "a name"},
	} {
		if _, err := Parse(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestAliasesThatMultiplyAreRefused(t *testing.T) {
	var into map[string]any
	if err := decode("a: &a [x]\nb: &b [*a, *a]\n", &into); err != nil {
		t.Errorf("a few aliases: %v", err)
	}
	if err := decode("a: &a [x]\nb: &b [*a, *a, *a, *a, *a]\nc: [*b, *b, *b, *b]\n", &into); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("nine aliases: %v", err)
	}
}
