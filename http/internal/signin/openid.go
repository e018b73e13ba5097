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

var errClaim = errors.New("the token lacks a required claim")

// scopeOfClaim is the scope without which providers leave a claim out.
var scopeOfClaim = map[string]string{"email": "email", "email_verified": "email", "hd": "email", "groups": "groups"}

func discoverOpenID(ctx context.Context, in config.SignIn, now func() time.Time) (*service, error) {
	found, err := oidc.NewProvider(ctx, in.Issuer)
	if err != nil {
		return nil, err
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
	verifier := at.Verifier(&oidc.Config{ClientID: own.ID, Now: now})
	read := func(ctx context.Context, reply *oauth2.Token, nonce string) (person, error) {
		raw, _ := reply.Extra("id_token").(string)
		token, err := verifier.Verify(ctx, raw)
		if err != nil {
			return person{}, err
		}
		var has claims
		if err := token.Claims(&has); err != nil {
			return person{}, err
		}
		// The library checks the signature, the issuer, the audience and the times, and leaves these to us.
		if token.Nonce != nonce {
			return person{}, errors.New("the token has another nonce")
		}
		if party := has.text("azp"); party != "" && party != own.ID {
			return person{}, errors.New("the token was issued to another client")
		}
		for _, claim := range required {
			if !has.holds(claim) {
				return person{}, fmt.Errorf("%w: %s", errClaim, claim.Name)
			}
		}
		// A provider may keep the name for its userinfo endpoint. A person without one types their own.
		if has.name() == "" && at.UserInfoEndpoint() != "" {
			if info, err := at.UserInfo(ctx, oauth2.StaticTokenSource(reply)); err == nil && info.Subject == token.Subject {
				_ = info.Claims(&has)
			}
		}
		return person{subject: token.Subject, name: has.name()}, nil
	}
	return &service{
		nonce: true,
		read:  read,
		oauth: oauth2.Config{
			ClientID:     own.ID,
			ClientSecret: own.Secret,
			Endpoint:     at.Endpoint(),
			Scopes:       []string{oidc.ScopeOpenID},
		},
	}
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

// name is never an email address, which some providers give as a name, because others will see it.
func (c claims) name() string {
	name, _, _ := strings.Cut(cmp.Or(c.text("name"), c.text("preferred_username")), "@")
	return name
}
