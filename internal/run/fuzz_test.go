package run

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzAnAnswerIsReadTheSameWhateverStandsAroundIt(f *testing.F) {
	for _, preamble := range preambles {
		f.Add(preamble + object)
	}
	f.Add(`<think>` + draft + `</think>{"stance":"object"`)
	f.Fuzz(func(t *testing.T, text string) {
		body, err := parse[vote](text)
		if err != nil {
			return
		}
		if err := json.Unmarshal(body, new(vote)); err != nil {
			t.Fatalf("replay cannot read %s: %v", body, err)
		}
		again, err := parse[vote]("<think>" + draft + "</think>Mine:\n```json\n" + string(body) + "\n```")
		if err != nil || !bytes.Equal(again, body) {
			t.Fatalf("%s came back as %s, %v", body, again, err)
		}
		if cut, err := parse[vote](draft + string(body[:len(body)-1])); err == nil {
			t.Fatalf("%s, cut short, was read as %s", body, cut)
		}
	})
}
