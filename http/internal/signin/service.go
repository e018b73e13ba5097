package signin

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// person is whom a provider names.
type person struct {
	subject string
	name    string
}

// service is how to talk to one provider.
type service struct {
	oauth oauth2.Config
	// secretInForm is set once a provider whose oauth names no style has taken the secret that way.
	secretInForm atomic.Bool
	// pkce and nonce say which of the two the provider takes.
	pkce  bool
	nonce bool
	extra []oauth2.AuthCodeOption
	// askAgain keeps the provider from taking the account that it knows without a word.
	askAgain oauth2.AuthCodeOption
	// read finds the person in the reply to a code.
	read func(ctx context.Context, token *oauth2.Token, nonce string) (person, error)
}

func (s *service) authURL(state, callback string, a attempt, again bool) string {
	options := append([]oauth2.AuthCodeOption{oauth2.SetAuthURLParam("redirect_uri", callback)}, s.extra...)
	if s.pkce {
		options = append(options, oauth2.S256ChallengeOption(a.Verifier))
	}
	if again {
		options = append(options, s.askAgain)
	}
	if s.nonce {
		options = append(options, oidc.Nonce(a.Nonce))
	}
	return s.oauth.AuthCodeURL(state, options...)
}

func (s *service) exchange(ctx context.Context, code, callback string, a attempt) (person, error) {
	options := []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("redirect_uri", callback)}
	if s.pkce {
		options = append(options, oauth2.VerifierOption(a.Verifier))
	}
	token, err := s.token(ctx, code, options)
	if err != nil {
		return person{}, err
	}
	who, err := s.read(ctx, token, a.Nonce)
	if err != nil {
		return person{}, err
	}
	if who.subject == "" || len(who.subject) > maxSubjectBytes {
		return person{}, errors.New("the subject is empty or too long")
	}
	return who, nil
}

// token trades a code. Discovery does not say how one client was registered to give its secret, so both ways
// may be tried. The library would do that after any failure, and report only its second try, with the code spent.
func (s *service) token(ctx context.Context, code string, options []oauth2.AuthCodeOption) (*oauth2.Token, error) {
	if s.oauth.Endpoint.AuthStyle != oauth2.AuthStyleAutoDetect {
		return s.oauth.Exchange(ctx, code, options...)
	}
	try := func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		styled := s.oauth
		styled.Endpoint.AuthStyle = style
		return styled.Exchange(ctx, code, options...)
	}
	if s.secretInForm.Load() {
		return try(oauth2.AuthStyleInParams)
	}
	token, first := try(oauth2.AuthStyleInHeader)
	refused, ok := errors.AsType[*oauth2.RetrieveError](first)
	if !ok || refused.ErrorCode == "invalid_grant" {
		return token, first
	}
	token, second := try(oauth2.AuthStyleInParams)
	if second != nil {
		return nil, fmt.Errorf("%w; then, with the secret in the form: %w", first, second)
	}
	s.secretInForm.Store(true)
	return token, nil
}
