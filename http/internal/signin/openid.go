package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"parlor/http/config"
)

const (
	twitchIssuer = "https://id.twitch.tv/oauth2"
	googleIssuer = "https://accounts.google.com"
)

// scopeOfClaim is the scope without which providers leave a claim out.
var scopeOfClaim = map[string]string{"email": "email", "email_verified": "email", "hd": "email", "groups": "groups"}

func discoverOpenID(ctx context.Context, in config.SignIn, now func() time.Time) (*service, error) {
	found, err := oidc.NewProvider(ctx, in.Issuer)
	if err != nil {
		return nil, fmt.Errorf("discovering --oidc-issuer: %w", err)
	}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err := found.Claims(&offered); err != nil {
		return nil, err
	}
	s := openID(found, in.OIDC, in.Claims, now)
	s.pkce = true
	s.oauth.Scopes = append(s.oauth.Scopes, "profile")
	s.askAgain = oauth2.SetAuthURLParam("prompt", "login")
	if in.Issuer == googleIssuer {
		s.askAgain = oauth2.SetAuthURLParam("prompt", "select_account") // Google does not list "login".
	}
	for _, claim := range in.Claims {
		if scope := scopeOfClaim[claim.Name]; slices.Contains(offered.Scopes, scope) && !slices.Contains(s.oauth.Scopes, scope) {
			s.oauth.Scopes = append(s.oauth.Scopes, scope)
		}
	}
	return s, nil
}

// twitch is OpenID without PKCE or the scope "profile". It gives a name only when asked for that claim.
func twitch(ctx context.Context, own config.OAuthClient, now func() time.Time) *service {
	endpoints := oidc.ProviderConfig{
		IssuerURL: twitchIssuer,
		AuthURL:   twitchIssuer + "/authorize",
		TokenURL:  twitchIssuer + "/token",
		JWKSURL:   twitchIssuer + "/keys",
	}
	s := openID(endpoints.NewProvider(ctx), own, nil, now)
	s.oauth.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	s.askAgain = oauth2.SetAuthURLParam("force_verify", "true")
	s.extra = []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("claims", `{"id_token":{"preferred_username":null}}`)}
	return s
}

func openID(at *oidc.Provider, own config.OAuthClient, required []config.Claim, now func() time.Time) *service {
	reader := openIDReader{
		provider: at,
		verifier: at.Verifier(&oidc.Config{ClientID: own.ID, Now: now}),
		clientID: own.ID,
		required: required,
	}
	return &service{
		nonce: true,
		read:  reader.read,
		oauth: oauth2.Config{
			ClientID:     own.ID,
			ClientSecret: own.Secret,
			Endpoint:     at.Endpoint(),
			Scopes:       []string{oidc.ScopeOpenID},
		},
	}
}

// openIDReader finds the person in a provider's reply to a code.
type openIDReader struct {
	provider *oidc.Provider
	verifier *oidc.IDTokenVerifier
	clientID string
	required []config.Claim
}

func (r openIDReader) read(ctx context.Context, reply *oauth2.Token, nonce string) (person, error) {
	inToken, err := r.verify(ctx, reply, nonce)
	if err != nil {
		return person{}, err
	}
	subject := inToken.text("sub")
	missing := slices.DeleteFunc(slices.Clone(r.required), inToken.holds)
	// Okta and Authelia, among others, give groups and names only at the userinfo endpoint.
	var atUserInfo claims
	if r.provider.UserInfoEndpoint() != "" && (len(missing) > 0 || inToken.fullName() == "") {
		atUserInfo, err = r.userInfo(ctx, reply, subject)
		if err != nil && len(missing) > 0 { // A person without a name types their own.
			return person{}, fmt.Errorf("asking userinfo for the claim %s: %w", missing[0].Name, err)
		}
	}
	for _, claim := range missing {
		if atUserInfo.holds(claim) {
			continue
		}
		if inToken[claim.Name] == nil && atUserInfo[claim.Name] == nil {
			return person{}, fmt.Errorf("%w: neither the ID token nor userinfo has %s", errClaim, claim.Name)
		}
		return person{}, fmt.Errorf("%w: %s is there, but without %q", errClaim, claim.Name, claim.Value)
	}
	name := cmp.Or(inToken.fullName(), atUserInfo.fullName(), inToken.username(), atUserInfo.username())
	name, _, _ = strings.Cut(name, "@") // Some providers give an email address, and others will see the name.
	return person{subject: subject, name: name}, nil
}

// verify returns the claims of the ID token.
func (r openIDReader) verify(ctx context.Context, reply *oauth2.Token, nonce string) (claims, error) {
	raw, _ := reply.Extra("id_token").(string)
	token, err := r.verifier.Verify(ctx, raw)
	if err != nil {
		// The library flattens this error to text.
		if strings.Contains(err.Error(), "fetching keys") {
			return nil, fmt.Errorf("%w: %w", errOutage, err)
		}
		return nil, err
	}
	var has claims
	if err := token.Claims(&has); err != nil {
		return nil, err
	}
	// The library checks the signature, the issuer, the audience and the times, and leaves these to us.
	if token.Nonce != nonce {
		return nil, errors.New("the token has another nonce")
	}
	if party := has.text("azp"); party != "" && party != r.clientID {
		return nil, errors.New("the token was issued to another client")
	}
	return has, nil
}

func (r openIDReader) userInfo(ctx context.Context, reply *oauth2.Token, subject string) (claims, error) {
	info, err := r.provider.UserInfo(ctx, oauth2.StaticTokenSource(reply))
	if err != nil {
		return nil, err
	}
	if info.Subject != subject {
		return nil, errors.New("it describes another person")
	}
	var has claims
	if err := info.Claims(&has); err != nil {
		return nil, err
	}
	return has, nil
}

type claims map[string]json.RawMessage

// text is empty for a claim that is not a string.
func (c claims) text(name string) (text string) {
	_ = json.Unmarshal(c[name], &text)
	return text
}

// holds reports whether a claim is a string, a number or a boolean with a value, or a list of strings with it.
func (c claims) holds(want config.Claim) bool {
	var list []string
	_ = json.Unmarshal(c[want.Name], &list)
	return c.text(want.Name) == want.Value || string(c[want.Name]) == want.Value || slices.Contains(list, want.Value)
}

func (c claims) fullName() string {
	return cmp.Or(strings.TrimSpace(c.text("name")), strings.TrimSpace(c.text("given_name")+" "+c.text("family_name")))
}

func (c claims) username() string { return cmp.Or(c.text("preferred_username"), c.text("nickname")) }
