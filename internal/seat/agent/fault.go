package agent

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"deliberate/internal/seat"
)

// The engine retries none of these.
const (
	loggedOut  seat.FaultKind = "the agent is not logged in"
	unconfined seat.FaultKind = "the agent's confinement could not be confirmed"
	failed     seat.FaultKind = "the agent failed"
)

// Agents reword their providers' errors, and add those of subscriptions.
var (
	saysOutOfQuota = regexp.MustCompile(`(?i)(hit|reached) your [\w -]*limit|(usage|weekly|hour) limit (is |has been )?reached|usage_limit_reached|` +
		`out of (extra usage|credits)|quota exceeded\. check|exhausted your (daily quota|capacity)|TerminalQuotaError`)
	saysLoggedOut    = regexp.MustCompile(`(?i)not logged in|/login\b|(log|sign) ?in again|no api key|auth method|manual authorization|must specify the \w+_API_KEY`)
	saysUnknownModel = regexp.MustCompile(`(?i)model \S+ not found|ModelNotFound|model is not supported`)
	saysOverflow     = regexp.MustCompile(`(?i)ran out of room|context window (is full|will overflow)`)
	saysCut          = regexp.MustCompile(`output token maximum|reason: max_output_tokens`)
	saysTransient    = regexp.MustCompile(`(?i)stream disconnected|connection (error|refused|failed)|fetch failed|unable to connect|high demand|overloaded`)
	saysStatus       = regexp.MustCompile(`(?i)(?:^|status"?:? ?|"code": ?|error:? \(?)([45]\d\d)\b`)
)

// judge returns what is wrong with a turn that has ended, or nil.
func (p *process) judge(r report) *seat.Fault {
	update := fmt.Sprintf("install the tested version with `npm install -g %s@%s`", p.pkg, p.oldest)
	switch {
	case r.foreign != "":
		return p.fault(unconfined, p.command+" had the tool "+r.foreign+", which is not ours", update)
	case r.failure != "":
		return p.explain(r.status, r.failure, r.failure)
	case !r.done:
		return p.explain(0, "", fmt.Sprintf("%s ended without an answer, with %s", p.command, p.exit))
	case r.usage.Output == 0 && saysOutOfQuota.MatchString(r.text): // no model wrote this
		return p.explain(0, r.text, r.text)
	case !p.reached.Load():
		return p.fault(unconfined, p.command+" never reached our tools", "see that no policy or sandbox keeps it from MCP servers on 127.0.0.1, or "+update)
	case r.cut:
		return p.fault(seat.Cut, p.command+" stopped in mid-answer", "")
	case strings.TrimSpace(r.text) == "":
		return p.explain(http.StatusOK, p.stderr.String(), p.command+" gave an empty answer")
	}
	return nil
}

// explain classifies a failure by what the agent said of it, or else by its stderr.
func (p *process) explain(status int, said, what string) *seat.Fault {
	kind := kindOf(status, said)
	if kind == failed {
		kind = kindOf(0, p.stderr.String())
	}
	return p.fault(kind, what, map[seat.FaultKind]string{
		loggedOut:         p.login,
		seat.OutOfCredit:  "wait until the quota is renewed, or give the seat another model",
		seat.UnknownModel: "name a model that `" + p.command + "` offers",
		failed:            "see whether `" + p.command + "` answers by itself",
	}[kind])
}

func kindOf(status int, said string) seat.FaultKind {
	if m := saysStatus.FindStringSubmatch(said); m != nil && status == 0 {
		status, _ = strconv.Atoi(m[1])
	}
	switch kind := seat.Classify(status, nil, []byte(said)).Kind; {
	case saysOutOfQuota.MatchString(said) || kind == seat.OutOfCredit:
		return seat.OutOfCredit
	case saysLoggedOut.MatchString(said) || kind == seat.Unauthorized:
		return loggedOut
	case saysUnknownModel.MatchString(said):
		return seat.UnknownModel
	case saysOverflow.MatchString(said) || kind == seat.Oversized: // an agent sets its own limit on output
		return seat.Overflow
	case saysCut.MatchString(said):
		return seat.Cut
	case kind != seat.Rejected || status != 0:
		return kind
	case saysTransient.MatchString(said):
		return seat.Transient
	}
	return failed
}

// fault says what happened, how the agent's stderr ends, and the fix if there is one.
func (p *process) fault(kind seat.FaultKind, what, fix string) *seat.Fault {
	detail := quote(what, p.env)
	if end := quote(p.stderr.String(), p.env); end != "" {
		detail += " (stderr: " + end + ")"
	}
	if fix != "" {
		detail += "; " + fix
	}
	return &seat.Fault{Kind: kind, Detail: detail, Usage: p.report.usage}
}
