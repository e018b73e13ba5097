package http

import "parlor/http/internal/web"

// SignIn is the providers that people may sign in with.
type SignIn = web.SignIn

// OAuthClient is this server's registration with a provider.
type OAuthClient = web.OAuthClient

// Claim is a value that an OpenID provider's tokens must have.
type Claim = web.Claim
