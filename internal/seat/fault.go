package seat

import "time"

// A Fault is a failed call, classified so that the engine can choose between
// trying again and stopping without knowing the provider.
type Fault struct {
	Kind FaultKind
	// Detail gives the provider's own words and status. It never holds a key.
	Detail string
	// RetryAfter is the wait that the provider asked for, if any.
	RetryAfter time.Duration
	// Usage is what the failed call was billed for, as far as is known.
	Usage Usage
}

func (f *Fault) Error() string { return string(f.Kind) + ": " + f.Detail }

// A FaultKind is a class of failure, worded for the user.
type FaultKind string

// The engine retries the first four kinds, and stops at the rest.
const (
	Transient   FaultKind = "the provider failed" // 5xx, a lost connection, a broken or empty stream
	RateLimited FaultKind = "the provider's rate limit is reached"
	Cut         FaultKind = "the reply was cut at the output limit"
	// Oversized says that MaxTokens, alone or with the prompt, is over a limit.
	Oversized FaultKind = "the provider allows less output than was asked for"

	TimedOut     FaultKind = "the model did not answer in time"
	Unauthorized FaultKind = "the provider refused the key"
	OutOfCredit  FaultKind = "the account's credit or quota is used up"
	UnknownModel FaultKind = "the provider has no such model"
	Overflow     FaultKind = "the conversation does not fit the model's context"
	Refused      FaultKind = "the model declined to answer"
	Rejected     FaultKind = "the provider rejected the request"
)
