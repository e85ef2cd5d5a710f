package peers

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/evidence"
)

// A Side is a peer as it stands.
type Side struct {
	Name     string   `json:"name"`
	Role     string   `json:"role"`
	Owns     []string `json:"owns,omitempty"`
	Position string   `json:"position,omitempty"`
	// Final is nil until the peer has been reconciled.
	Final *Reconciliation `json:"reconciliation,omitempty"`

	other *Side
	asked bool // a question of the other's awaits its answer
}

// A Filed claim has an id, and the engine's verdicts on its evidence.
type Filed struct {
	ID         string            `json:"id"`
	Seat       string            `json:"seat"`
	Claim      string            `json:"claim"`
	Confidence string            `json:"confidence"`
	Basis      string            `json:"basis"` // "checked" or "inferred"
	Evidence   evidence.Verdicts `json:"evidence,omitempty"`
	// ChallengedBy lists the claims that were filed to falsify or narrow it.
	ChallengedBy []string `json:"challenged_by,omitempty"`
}

// A Gap is a proof that was named and, since seats only read, not run.
type Gap struct {
	ID   string `json:"id"`
	Seat string `json:"seat"`
	Proof
}

// An Entry is what one seat said to the others. With none of Framing, Opening,
// Move and Steer, it stands for an exchange that failed its checks and was never delivered.
type Entry struct {
	Seat    string   `json:"seat"`
	Framing bool     `json:"framing,omitempty"`
	Opening *Opening `json:"opening,omitempty"`
	Move    *Move    `json:"move,omitempty"`
	Steer   *Steer   `json:"steer,omitempty"`
	Claims  []Filed  `json:"claims,omitempty"`
	Gaps    []Gap    `json:"proofs,omitempty"`
}

// A briefing holds the entries that are new to the seat You.
type briefing struct {
	You     string
	Entries []Entry
}

// brief returns what seat has yet to hear, which it then counts as heard.
func (d *debate) brief(seat string) briefing {
	b := briefing{seat, d.Transcript[d.heard[seat]:]}
	d.heard[seat] = len(d.Transcript)
	return b
}

// file gives ids to the claims and proofs of an answer that has passed its checks.
func (d *debate) file(e Entry, claims []Claim, proofs []Proof, checked evidence.Verdicts) Entry {
	for _, c := range claims {
		f := Filed{ID: fmt.Sprint("C", len(d.Claims)+1), Seat: e.Seat, Claim: c.Claim, Confidence: c.Confidence, Basis: "inferred"}
		for _, citation := range c.Evidence {
			f.Basis, f.Evidence = "checked", append(f.Evidence, checked.Of(citation))
		}
		d.Claims, e.Claims = append(d.Claims, f), append(e.Claims, f)
	}
	for _, p := range proofs {
		gap := Gap{fmt.Sprint("P", len(d.Gaps)+1), e.Seat, p}
		d.Gaps, e.Gaps = append(d.Gaps, gap), append(e.Gaps, gap)
	}
	return e
}

// Claim returns the claim with the given id, or nil.
func (a *Account) Claim(id string) *Filed {
	if i := slices.IndexFunc(a.Claims, func(c Filed) bool { return c.ID == id }); i >= 0 {
		return &a.Claims[i]
	}
	return nil
}

// anyNew reports whether one of cited holds, and shows what no filed claim has shown.
func (d *debate) anyNew(cited evidence.Verdicts) bool {
	var known evidence.Verdicts
	for _, c := range d.Claims {
		known = append(known, c.Evidence...)
	}
	return slices.ContainsFunc(cited, func(v evidence.Verdict) bool {
		return v.Holds() && !slices.ContainsFunc(known, func(k evidence.Verdict) bool {
			return k.Path == v.Path && k.Absent == v.Absent && k.Line <= v.Line && v.End <= k.End
		})
	})
}

// problems collects the rules that an answer breaks.
type problems []string

func (p *problems) unless(ok bool, format string, args ...any) {
	if !ok {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func (p *problems) need(field, text string) { p.unless(said(text), "%s is empty", field) }

func (p *problems) oneOf(field, value string, values ...string) {
	p.unless(slices.Contains(values, value), "%s must be one of %s", field, strings.Join(values, ", "))
}

func (p *problems) confidence(value string) { p.oneOf("confidence", value, "high", "medium", "low") }

func (p *problems) claims(claims []Claim) {
	for _, c := range claims {
		p.need("a claim", c.Claim)
		p.confidence(c.Confidence)
	}
}

func said(text string) bool { return strings.TrimSpace(text) != "" }

// Same reports whether two texts differ only in case and spacing.
func Same(a, b string) bool {
	return slices.EqualFunc(strings.Fields(a), strings.Fields(b), strings.EqualFold)
}
