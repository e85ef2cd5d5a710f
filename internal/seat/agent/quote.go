package agent

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// shownRunes bounds each quotation of an agent's output.
	shownRunes = 400
	// A value below shortestSecret is a placeholder or a number, and hiding it would garble words.
	shortestSecret = 8
	keyMark        = "[key]"
)

var (
	secretName = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASSWORD|AUTHORIZATION`)
	// jsonString matches a member whose value is a string. It needs no valid
	// JSON around it, since pi allows comments.
	jsonString = regexp.MustCompile(`"([\w-]+)"\s*:\s*("(?:[^"\\]|\\.)*")`)
	// longWord matches what may be a key from a keychain or a command, which we never see.
	longWord = regexp.MustCompile(`[\w+=-]{32,}`)
)

// quote returns the end of an agent's output on one line. A provider's error may
// repeat a key, so it leaves out the secrets in env and in pi's files, and any
// word that has the shape of one.
func quote(text string, env []string) string {
	hide := func(name, value, standIn string) {
		if len(value) >= shortestSecret && secretName.MatchString(name) {
			text = strings.ReplaceAll(text, value, standIn)
		}
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		hide(name, value, "$"+name)
	}
	for _, file := range []string{"models.json", "auth.json"} {
		data, _ := userFile("PI_CODING_AGENT_DIR", ".pi/agent", file) // what we cannot read, pi cannot either
		for _, m := range jsonString.FindAllStringSubmatch(string(data), -1) {
			hide(m[1], strings.TrimPrefix(gjson.Parse(m[2]).Str, "Bearer "), keyMark)
		}
	}
	text = longWord.ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return keyMark
		}
		return word
	})
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > shownRunes {
		return "…" + string(runes[len(runes)-shownRunes:])
	}
	return string(runes)
}
