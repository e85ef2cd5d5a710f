package prose

import (
	"fmt"
	"strings"
	"testing"

	"deliberate/internal/doc"
	"deliberate/internal/protocol/prose/persona"
	"deliberate/internal/run"
	"deliberate/internal/run/runtest"
)

const (
	draft = "The shed held jars, wire and my uncle’s teeth.\n\nI never went back.\n"

	oneTension = `{"tensions": [{"title": "The list", "marks": ["hemingway-1", "sedaris-1"], "stakes": "Speed."}], "consensus": []}`
	closed     = `{"advice": [{"tension": "T1", "text": "Everyone agreed."}], "hard_question": "Why?"}`
)

type script struct{ *runtest.Script }

func input() Input {
	return Input{Title: "Shed", Draft: draft, Encoding: doc.UTF8, Personas: persona.Builtin(), Seated: []persona.Pick{{Name: "hemingway"}, {Name: "sedaris"}, {Name: "mom"}}}
}

func start(t *testing.T, p run.Protocol, in Input) script {
	return script{runtest.Start(t, p, in, runtest.World{})}
}

func marked(passages ...string) reviewAnswer {
	a := reviewAnswer{Summary: "So-so."}
	for _, p := range passages {
		a.Marks = append(a.Marks, markAnswer{p, "change", "Look at " + p})
	}
	return a
}

// reviewed plays round 1.
func reviewed(t *testing.T, p run.Protocol) script {
	s := start(t, p, input())
	for _, name := range []string{"hemingway", "sedaris", "mom"} {
		s.Answer(name, marked("jars, wire", "went back"))
	}
	return s
}

// challenged plays a debate as far as round 2 of one tension.
func challenged(t *testing.T) script {
	s := reviewed(t, Debate)
	s.Answer("moderator", oneTension)
	return s
}

// move is a response to T1: a stance, or a proposal as "passage>wording".
func move(m string) responses {
	r := response{Tension: "T1", Stance: m, Reason: "I say " + m}
	if passage, wording, ok := strings.Cut(m, ">"); ok {
		r.Stance, r.Proposal = propose, &offer{Passage: passage, Wording: &wording, Satisfies: "Both.", Tradeoff: "Little."}
	}
	return responses{[]response{r}}
}

// argued plays a debate to its end. Each round gives the moves of hemingway and
// of sedaris, with "" for one that must not be asked.
func argued(t *testing.T, rounds ...[2]string) script {
	s := challenged(t)
	for _, round := range rounds {
		for i, name := range []string{"hemingway", "sedaris"} {
			switch round[i] {
			case "":
			case "lost":
				s.Lose(name)
			case "garbled":
				s.Fail(name, "I concede.")
			default:
				s.Answer(name, move(round[i]))
			}
		}
	}
	s.Answer("moderator", closed)
	return s
}

func (s script) account() *Account { return s.Result.Detail.(*Account) }

func contains(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("no %q in:\n%v", want, got)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
