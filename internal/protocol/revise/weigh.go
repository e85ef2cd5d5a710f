package revise

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// A weighing sorts one answer into an entry and the rules that it breaks. The
// same weighing refuses an answer and, when repairs have run out, finds what
// can be kept of it. It leaves the panel as it is.
type weighing struct {
	entry
	problems []string // worded for the seat

	panel   *panel
	seat    *seat
	checked evidence.Verdicts
	faultIn func(doc.Edit) string
	failed  []string // ids of this answer's claims that did not become facts
}

func (p *panel) weigh(s *seat, ph phase, reply run.Reply[Turn]) *weighing {
	t := reply.Value
	w := &weighing{panel: p, seat: s, checked: reply.Evidence, faultIn: reply.FaultIn}
	w.entry = entry{Seat: s.Name, Round: p.round, Refused: reply.Refused, Version: p.version, phase: ph, proposal: p.proposal}

	for _, d := range t.Disclosures {
		w.disclose(d)
	}
	if len(t.Disclosures) == 0 && !slices.ContainsFunc(p.facts, func(f fact) bool { return f.Seat == s.Name }) && ph <= alone {
		w.refuse("disclosures is empty; even if you found nothing wrong, file one fact that you verified")
	}
	w.amend(t)
	for _, c := range t.Tradeoffs {
		w.choose(c)
	}
	if ph <= alone && len(t.Objections) > 0 {
		w.refuse("there is nobody to object to; file the fact, with an amendment that mends the fault")
	} else {
		for _, o := range t.Objections {
			w.object(o)
		}
	}
	for _, q := range t.Questions {
		w.ask(q)
	}
	if ph >= debating {
		w.checkStance(t)
	}
	// The words of a refused answer may rest on what was struck from it.
	if !reply.Refused {
		w.Utterance = t.Utterance
		if ph >= debating {
			w.Stance, w.Basis = t.Stance, t.Basis
		}
	}
	return w
}

func (w *weighing) refuse(format string, args ...any) {
	w.problems = append(w.problems, fmt.Sprintf(format, args...))
}

func (w *weighing) disclose(d Disclosure) {
	id := strings.TrimPrefix(strings.TrimSpace(d.ID), w.Seat+"/")
	owner, _, qualified := strings.Cut(id, "/")
	f := fact{run.Fact{ID: id, Seat: w.Seat, Claim: d.Fact, Hard: d.Hard}, id}
	for _, c := range d.Evidence {
		f.Evidence = append(f.Evidence, w.checked.Of(c))
	}
	known := slices.Concat(w.panel.facts, w.facts)
	twin := slices.IndexFunc(known, func(k fact) bool { return k.Seat == w.Seat && k.own == id })
	failed := slices.IndexFunc(f.Evidence, func(v evidence.Verdict) bool { return !v.Holds() })

	var why string
	switch {
	case failed >= 0: // the engine has told the seat why
		w.failed = append(w.failed, id)
		w.struck = append(w.struck, Struck{w.Seat, d.Fact, f.Evidence[failed].At + ": " + f.Evidence[failed].Problem})
		return
	case id == "" || len(id) > 80 || id != doc.OneLine(id):
		why = "its id must be a short slug"
	case qualified && w.panel.seat(owner) != nil:
		why = "its id may not begin with a delegate's name"
	case run.Blank(d.Fact):
		why = "its fact is empty"
	case len(d.Evidence) == 0:
		why = "it has no evidence; cite a quote or an absence"
	case twin >= 0 && known[twin].Claim == d.Fact:
		if known[twin].Hard || !d.Hard {
			return // said before
		}
		why = "it is on record as not hard; file it under a new id"
	case twin >= 0:
		why = "you have given that id to another fact"
	default:
		if w.panel.clashes[id] || slices.ContainsFunc(known, func(k fact) bool { return k.own == id || k.ID == id }) {
			f.ID = w.Seat + "/" + id
		}
		w.facts, w.Facts = append(w.facts, f), append(w.Facts, f.Fact)
		return
	}
	w.refuse("disclosure %q: %s", id, why)
	w.failed, w.struck = append(w.failed, id), append(w.struck, Struck{w.Seat, d.Fact, why})
}

// restOn returns the checked facts among ids. A bare id means the seat's own
// fact, if it has one by that name.
func (w *weighing) restOn(what string, ids []string) (facts []run.Fact) {
	if len(ids) == 0 {
		w.refuse("%s rests on no fact; list the id of one in facts", what)
	}
	known := slices.Concat(w.panel.facts, w.facts)
	for _, id := range ids {
		id = strings.TrimSpace(id)
		if slices.Contains(w.failed, strings.TrimPrefix(id, w.Seat+"/")) {
			continue
		}
		i := slices.IndexFunc(known, func(f fact) bool { return f.Seat == w.Seat && f.own == id })
		if i < 0 {
			i = slices.IndexFunc(known, func(f fact) bool { return f.ID == id || f.Seat+"/"+f.own == id })
		}
		switch {
		case i < 0 && w.panel.clashes[id]:
			w.refuse("%s: more than one delegate has a fact %q; write it as delegate/%s", what, id, id)
		case i < 0:
			w.refuse("%s: %q is not the id of a checked fact", what, id)
		case !slices.ContainsFunc(facts, func(f run.Fact) bool { return f.ID == known[i].ID }):
			facts = append(facts, known[i].Fact)
		}
	}
	return facts
}

func (w *weighing) choose(t Tradeoff) {
	if run.Blank(t.Topic) || run.Blank(t.Chosen) {
		w.refuse("a trade-off needs its topic, and what was chosen")
	} else if facts := w.restOn(fmt.Sprintf("trade-off %q", t.Topic), t.Facts); len(facts) > 0 {
		w.Tradeoffs = append(w.Tradeoffs, position{w.Seat, t.Topic, t.Chosen, t.Over, t.Cost, facts, len(w.panel.transcript)})
	}
}

func (w *weighing) object(o Objection) {
	if o.Edit == "" && w.panel.proposal.Has(o.Target) {
		o.Edit = o.Target
	}
	what := fmt.Sprintf("the objection to %q", cmp.Or(o.Edit, o.Target))
	switch {
	case run.Blank(o.Edit) && run.Blank(o.Target):
		w.refuse("an objection needs an edit or a target")
	case run.Blank(o.Reason):
		w.refuse("%s gives no reason", what)
	case o.Edit != "" && !w.panel.proposal.Has(o.Edit):
		w.refuse("%s: the proposal holds no such edit", what)
	case o.Edit != "" && w.panel.change(o.Edit).Seat == w.Seat && w.phase != closing:
		w.refuse("%s: that edit is your own; list it in withdraws", what)
	default:
		if facts := w.restOn(what, o.Facts); len(facts) > 0 {
			w.Objections = append(w.Objections, objection{w.Seat, o.Edit, o.Target, o.Reason, facts})
		}
	}
}

func (w *weighing) ask(q Question) {
	switch to := w.panel.seat(q.To); {
	case w.phase == alone || w.phase == closing:
		w.refuse("nobody can answer a question now; leave it out")
	case to == nil || to == w.seat:
		w.refuse("a question is to %q, who is not another delegate", q.To)
	case run.Blank(q.Question):
		w.refuse("the question to %s is empty", q.To)
	default:
		w.Questions = append(w.Questions, Question{to.Name, q.Question})
	}
}

// checkStance enforces earned acceptance, and that a vote says what the turn does.
func (w *weighing) checkStance(t Turn) {
	switch {
	case t.Stance != Accept && t.Stance != Amend && t.Stance != Object:
		w.refuse("stance must be accept, amend or object")
	case t.Stance == Amend && w.phase == closing:
		w.refuse("a closing turn must accept or object")
	case t.Stance == Amend && !t.amends():
		w.refuse("an amending turn needs an amendment, an adopted draft or a withdrawal")
	case t.Stance == Object && len(t.Objections) == 0:
		w.refuse("an objecting turn needs an objection")
	case t.Stance != Accept:
	case len(t.Objections) > 0:
		w.refuse("an accepting turn cannot object; use stance object")
	case run.Blank(t.Basis):
		w.refuse("acceptance_basis is empty; say what you verified or what changed your mind")
	case !w.earned(t.Basis):
		w.refuse("acceptance_basis must name a checked fact's id, or a path that you cited")
	}
}

// earned reports whether basis names a checked fact, or a file that the seat cited.
func (w *weighing) earned(basis string) bool {
	var names []string
	for _, f := range slices.Concat(w.panel.facts, w.facts) {
		names = append(names, f.own)
		for _, v := range f.Evidence {
			if f.Seat == w.Seat && v.Line > 0 {
				names = append(names, path.Base(v.Path))
			} else if f.Seat == w.Seat && v.Path != "." {
				names = append(names, v.Path)
			}
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return mentions(basis, name) })
}

// mentions reports whether name stands in text, in any case, and not as part of a longer name.
func mentions(text, name string) bool {
	joins := func(r rune, _ int) bool { return unicode.In(r, unicode.L, unicode.N) || r == '_' || r == '-' }
	text, name = strings.ToLower(text), strings.ToLower(name)
	for at := range text {
		if rest, ok := strings.CutPrefix(text[at:], name); ok && !joins(utf8.DecodeLastRuneInString(text[:at])) && !joins(utf8.DecodeRuneInString(rest)) {
			return true
		}
	}
	return false
}
