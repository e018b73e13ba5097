package config

import "net/http"

// SignIn is the providers that the operator has set up. Its zero value has none.
type SignIn struct {
	OIDC    OAuthClient
	Twitch  OAuthClient
	Discord OAuthClient
	// Issuer is the OpenID provider's URL, and Title what buttons call it.
	Issuer string
	Title  string
	// Claims must all be in the OpenID provider's ID token or userinfo.
	Claims []Claim
	// Transport carries the calls to providers. Nil is the default one.
	Transport http.RoundTripper
}

// OAuthClient is this server's registration with a provider. Without an ID the provider is off.
type OAuthClient struct {
	ID     string
	Secret string
}

// Claim is a value that a token must have, alone or in a list.
type Claim struct {
	Name  string
	Value string
}
