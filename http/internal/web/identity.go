package web

import "github.com/labstack/echo/v4"

// Identity is a person as a provider of sign-in vouches for them. Issuer and
// Subject together tell people apart; Name may change, and may be empty.
type Identity struct {
	Issuer  string
	Subject string
	Name    string
}

// Provider is a service to sign in with, at /auth/{ID}?to=PATH.
type Provider struct {
	ID    string
	Title string
	// Issuer is that of its identities.
	Issuer string
	// Own says that it vouches only for the operator's own people, and not for anyone who registers with it.
	Own bool
}

// Identities is what the areas know of the providers of sign-in.
type Identities struct {
	Providers []Provider
	// Identity returns whom a request is signed in as with one of them.
	Identity func(echo.Context) (Identity, bool)
}

// IdentityCookie holds whom a provider has vouched for. Clearing it signs them out.
const IdentityCookie = "parlor_identity"
