package signin

import (
	"errors"
	"fmt"
	"net/url"

	"golang.org/x/oauth2"

	"parlor/domain"
)

// The causes that a person is told apart.
var (
	errClaim  = errors.New("the account lacks a required claim")
	errDenied = errors.New("the person declined, or the provider does not admit them")
	errOutage = errors.New("the provider is not answering")
	errSetup  = errors.New("the settings do not fit the provider")
)

// causeOfCode has the OAuth error codes that say whose fault a failure is.
var causeOfCode = map[string]error{
	"access_denied":             errDenied,
	"server_error":              errOutage,
	"temporarily_unavailable":   errOutage,
	"invalid_client":            errSetup,
	"invalid_scope":             errSetup,
	"unauthorized_client":       errSetup,
	"unsupported_response_type": errSetup,
}

// callbackError is the failure that a provider sent a person back with.
func callbackError(code, description string) error {
	if cause := causeOfCode[code]; cause != nil {
		return fmt.Errorf("%w: %s %s", cause, code, description)
	}
	return fmt.Errorf("the callback has no usable code: %s %s", code, description)
}

func isOutage(err error) bool {
	_, unanswered := errors.AsType[*url.Error](err)
	return unanswered || errors.Is(err, errOutage)
}

func isBadSetup(err error) bool {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	return errors.Is(err, errSetup) || ok && errors.Is(causeOfCode[refused.ErrorCode], errSetup)
}

// explain logs a failure for the operator, and returns what the person is told.
func (p *provider) explain(err error) error {
	p.logSometimes.Do(func() { p.log.Warn("a sign-in failed", "provider", p.ID, "error", fmt.Sprintf("%.600s", err)) })
	switch {
	case isOutage(err):
		return domain.Refuse(domain.Unavailable, "refusal.providerSilent", "Provider", p.Title)
	case isBadSetup(err):
		return domain.Refuse(domain.Unavailable, "refusal.signInBadlySetUp", "Provider", p.Title)
	case errors.Is(err, errClaim):
		return domain.Refuse(domain.Forbidden, "refusal.accountNotAdmitted")
	case errors.Is(err, errDenied):
		return domain.Refuse(domain.Forbidden, "refusal.signInDenied", "Provider", p.Title)
	}
	return domain.Refuse(domain.Forbidden, "refusal.signInNotConfirmed", "Provider", p.Title)
}
