package web

// Identity is a person as a provider of sign-in vouches for them. Issuer and
// Subject together tell people apart; Name may change, and may be empty.
type Identity struct{ Issuer, Subject, Name string }

// Provider is a service to sign in with, at /auth/{ID}?to=PATH.
type Provider struct {
	ID, Title string
	// Issuer is that of its identities.
	Issuer string
	// Own says that it vouches only for the operator's own people, and not for anyone who registers with it.
	Own bool
}
