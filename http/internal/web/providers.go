package web

import "net/http"

// IdentityCookie holds whom a provider has vouched for. Clearing it signs them out.
const IdentityCookie = "parlor_identity"

// SignIn is the providers that the operator has set up. Its zero value has none.
type SignIn struct {
	OIDC, Twitch, Discord OAuthClient
	// Issuer is the OpenID provider's URL, and Title what buttons call it.
	Issuer, Title string
	// Claims must all be in the OpenID provider's tokens.
	Claims []Claim
	// Transport carries the calls to providers. Nil is the default one.
	Transport http.RoundTripper
}

// OAuthClient is this server's registration with a provider. Without an ID the provider is off.
type OAuthClient struct{ ID, Secret string }

// Claim is a value that a token must have, alone or in a list.
type Claim struct{ Name, Value string }
