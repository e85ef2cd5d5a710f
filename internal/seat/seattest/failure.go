package seattest

import (
	"cmp"
	"fmt"
	"net/http"
)

// messages words the faults that are statuses. A dialect puts its provider's
// phrase in front where clients have nothing else to go by.
var messages = map[Fault]string{
	Unauthorized:    "simulated: the key " + Key + " is revoked",
	PaymentRequired: "simulated: payment is due",
	OutOfCredit:     "simulated: nothing is left to spend",
	RateLimited:     "simulated: too many requests",
	UnknownModel:    "simulated: no such model",
	Overflow:        "simulated: too many tokens",
	OverCap:         "simulated: max_tokens is above this model's maximum",
	BadRequest:      "simulated: a bad request",
	ServerError:     "simulated: an outage",
}

var statuses = map[Fault]int{
	Unauthorized:    http.StatusUnauthorized,
	PaymentRequired: http.StatusPaymentRequired,
	OutOfCredit:     http.StatusTooManyRequests,
	RateLimited:     http.StatusTooManyRequests,
	UnknownModel:    http.StatusNotFound,
	Overflow:        http.StatusBadRequest,
	OverCap:         http.StatusBadRequest,
	BadRequest:      http.StatusBadRequest,
	ServerError:     http.StatusInternalServerError,
}

func (d dialect) fail(w http.ResponseWriter, res Response, message string) {
	if res.RetryAfter > 0 && d.api != Gemini {
		w.Header().Set("Retry-After", fmt.Sprint(int(res.RetryAfter.Seconds())))
		w.Header().Set("Retry-After-Ms", fmt.Sprint(res.RetryAfter.Milliseconds()))
	}
	w.Header().Set("Content-Type", "application/json")
	status, body := d.failure(res, message)
	w.WriteHeader(status)
	fmt.Fprint(w, encode(body))
}

func anthropicFailure(res Response, message string) (int, any) {
	report := object{"message": message, "type": cmp.Or(map[Fault]string{
		Unauthorized:    "authentication_error",
		PaymentRequired: "billing_error",
		OutOfCredit:     "rate_limit_error",
		RateLimited:     "rate_limit_error",
		UnknownModel:    "not_found_error",
		ServerError:     "api_error",
	}[res.Fault], "invalid_request_error")}
	switch res.Fault {
	case OutOfCredit:
		report["details"] = object{"error_code": "enforced_spend_limit_reached"}
	case Overflow:
		report["message"] = "prompt is too long; " + message
	}
	return statuses[res.Fault], object{"type": "error", "error": report}
}

func openAIFailure(res Response, message string) (int, any) {
	return statuses[res.Fault], object{"error": object{"message": message, "code": map[Fault]any{
		Unauthorized: "invalid_api_key",
		OutOfCredit:  "insufficient_quota",
		RateLimited:  "rate_limit_exceeded",
		UnknownModel: "model_not_found",
		Overflow:     "context_length_exceeded",
	}[res.Fault]}}
}

func geminiFailure(res Response, message string) (int, any) {
	const rpc = "type.googleapis.com/google.rpc."
	status := statuses[res.Fault]
	report := object{"message": message}
	switch res.Fault {
	case Unauthorized:
		status = http.StatusBadRequest
		report["details"] = []object{{"@type": rpc + "ErrorInfo", "reason": "API_KEY_INVALID"}}
	case OutOfCredit, RateLimited:
		period := map[Fault]string{OutOfCredit: "PerDay", RateLimited: "PerMinute"}[res.Fault]
		report["status"] = "RESOURCE_EXHAUSTED"
		report["message"] = "You exceeded your current quota; " + message
		report["details"] = []object{
			{"@type": rpc + "QuotaFailure", "violations": []object{{"quotaId": "GenerateRequests" + period + "PerProjectPerModel"}}},
			{"@type": rpc + "RetryInfo", "retryDelay": fmt.Sprintf("%gs", res.RetryAfter.Seconds())},
		}
	case Overflow:
		report["message"] = "The input token count (9) exceeds the maximum; " + message
	}
	report["code"] = status
	return status, object{"error": report}
}

func ollamaFailure(res Response, message string) (int, any) {
	switch res.Fault {
	case OutOfCredit:
		res.Fault = PaymentRequired
	case Overflow:
		message = "the input length exceeds the context length; " + message
	}
	return statuses[res.Fault], object{"error": message}
}
